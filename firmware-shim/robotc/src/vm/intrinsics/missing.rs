//! ROBOTC intrinsics that are not implemented, so that an error can tell them from undeclared
//! names.

const NAMES: &str = "sendI2CMsg readI2CReply nI2CStatus nI2CBytesReady nI2CRetries \
    FindFirstFile FindNextFile OpenAppendData StartNewProgram LoadProgram powerOff \
    getPixel nxtGetPixel nxtDisplayRICFile displayRICFile nxtDisplayIcon displayInverseString \
    displayInverseStringAt nxtDisplayInverseString nxtDisplayInverseStringAt diskSpaceUsed \
    nxtEnableHSPort nxtDisableHSPort nxtSetHSBaudRate nxtHS_Mode nxtHS_Status nxtWriteRawHS \
    nxtReadRawHS nxtGetAvailHSBytes nxtWriteRawBluetooth nxtReadRawBluetooth \
    setBluetoothRawDataMode setBluetoothOff setBluetoothVisibility setFriendlyName getFriendlyName \
    setSessionPIN setDefaultPIN bBTSkipPswdPrompt bBTHasProgressSounds nBluetoothState \
    btConnect btDisconnect btDisconnectAll btSearch btStopSearch btRemoveDevice btFactoryReset \
    getJoystickSettings joystick joy1Btn joy2Btn servo servoTarget servoChangeRate ServoValue \
    externalBattery externalBatteryAvg CreateDatalog AddToDatalog SaveNxtDatalog nDatalogSize \
    DigitalPinDirection DigitalPinValue SensorSubType nPidUpdateInterval12V nMaxRegulatedSpeed12V \
    nPIDFactor_P nPIDFactor_I nPIDFactor_D sscanf strtok nClockMinutes motorD motorE \
    nNxtButtonTransition bFloatConversionErrors getFirmwareDate nxtReadIOMap nxtWriteIOMap \
    getColorSensorPegCounts cCmdMessageAddToQueue cCmdBTPurgeRcvBuffer btSendMessage transferFile \
    getBTAddress bBTRawMode getSemaphoreTaskOwner nDefaultStackSize UploadDatalog strTrimN";

pub(crate) fn is_missing(name: &str) -> bool {
    NAMES.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}
