// Waiting for a fault to pass, and giving up if it does not.

// What is wrong just now, in at most 16 characters.
string problem = "";

// Why the program stopped early; empty while all is well.
string trouble = "";

// How often it has had to wait.
int setbacks = 0;

long progressTime = 0;

void noteProgress()
{
  progressTime = nPgmTime;
  nxtDisplayClearTextLine(5);
}

// Set `problem` first. This does not return.
void giveUp()
{
  trouble = problem;
  motor[xMotor] = 0;
  motor[yMotor] = 0;
  motor[dropperMotor] = 0;
  nxtDisplayTextLine(0, "I give up");
  nxtDisplayTextLine(5, "%s", trouble);
  PlaySound(soundException);
  // The screen is cleared when the program ends.
  wait1Msec(10000);
  StopAllTasks();
}

// Set `problem` first, and try again afterwards.
void waitItOut()
{
  if ((nPgmTime - progressTime) / 1000 >= patience)
    giveUp();
  setbacks++;
  nxtDisplayTextLine(5, "%s", problem);
  PlaySound(soundLowBuzzShort);
  wait1Msec(1000);
}
