//! A first project, and the help that a shell and `--help` give with it.

use std::{fs, process::Command};

use serde_json::Value;

use crate::common::{boardbench, folder_with};

#[test]
fn a_new_project_passes_its_own_workflow_with_no_warning() {
    let folder = tempfile::tempdir().unwrap();
    let made = boardbench(
        &folder,
        &["init", "mon robot à pions", "--git", "https://example.org/bb", "--rev", "v1"],
    );
    assert_eq!((made.status, made.err.as_str()), (0, ""));
    insta::assert_snapshot!(made.out.replace('\\', "/"));

    let project = folder.path().join("mon robot à pions");
    let workflow = fs::read_to_string(project.join(".github/workflows/boardbench.yml")).unwrap();
    assert!(workflow.contains("\"--git https://example.org/bb --rev v1 boardbench\"\n"));
    boardbench(&project, &["init", ".base"]);
    let steps = workflow.lines().filter_map(|line| line.trim().strip_prefix("run: boardbench "));
    let steps: Vec<_> = steps.zip([".", ".base", "."]).collect();
    for (step, place) in &steps {
        let words: Vec<_> = step.split(' ').take_while(|word| *word != "||").collect();
        let ran = boardbench(project.join(place), &words);
        assert!(ran.status == 0 && !ran.out.contains("warning"), "{}{}", ran.out, ran.err);
    }
    assert!(steps[2].0.contains("--baseline"));

    let results: Value =
        serde_json::from_slice(&fs::read(project.join("results/results.json")).unwrap()).unwrap();
    let scenarios = results["scenarios"].as_array().unwrap();
    assert_eq!(scenarios.len(), 4);
    for scenario in scenarios {
        // Only this hopper gives the same result on any machine.
        assert_eq!(scenario["settings"]["hardware"]["hopper"]["model"], "statistical");
        let path = project.join(scenario["scenario"].as_str().unwrap());
        let text = fs::read_to_string(&path).unwrap();
        let schema = text.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
        assert!(path.parent().unwrap().join(schema).is_file());
    }
}

#[test]
#[ignore = "needs avr-gcc and simavr's library"]
fn a_new_console_project_passes_its_own_workflow_with_no_warning() {
    let folder = tempfile::tempdir().unwrap();
    for place in [".", ".base"] {
        let made = boardbench(&folder, &["init", place, "--language", "avr"]);
        assert!(made.status == 0 && made.out.contains("_console.toml."), "{}", made.out);
    }
    let workflow =
        fs::read_to_string(folder.path().join(".github/workflows/boardbench.yml")).unwrap();
    let mut places = [".", ".base", "."].into_iter();
    for step in workflow.lines().filter_map(|line| line.trim().strip_prefix("run: ")) {
        let words: Vec<_> = step.split(' ').take_while(|word| *word != "||").collect();
        if words[0] == "make" {
            let built =
                Command::new("make").args(&words[1..]).current_dir(&folder).output().unwrap();
            let said = String::from_utf8_lossy(&built.stderr);
            assert!(built.status.success() && said.is_empty(), "{said}");
        } else if words[0] == "boardbench" {
            let ran = boardbench(folder.path().join(places.next().unwrap()), &words[1..]);
            assert!(ran.status == 0 && !ran.out.contains("warning"), "{}{}", ran.out, ran.err);
        }
    }
    assert_eq!(places.next(), None);
}

#[test]
fn the_workflow_has_a_repository_or_init_says_what_to_fill_in() {
    let folder = tempfile::tempdir().unwrap();
    let made = boardbench(&folder, &["init"]);
    let workflow =
        fs::read_to_string(folder.path().join(".github/workflows/boardbench.yml")).unwrap();
    assert_ne!(
        workflow.contains("BOARDBENCH: \"--git https://"),
        made.out.contains("fill in BOARDBENCH")
    );
    assert_eq!(boardbench(&folder, &["init", "--git", "${{ secrets.TOKEN }}"]).status, 2);
}

#[test]
fn init_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [mine, lost] =
        ["robot/gomoku.c", "scenarios/games.toml"].map(|name| folder.path().join(name));
    boardbench(&folder, &["init"]);
    fs::write(&mine, "mine").unwrap();
    fs::remove_file(&lost).unwrap();

    let again = boardbench(&folder, &["init"]);
    assert_eq!((again.status, again.out.matches("wrote").count()), (0, 1), "{}", again.out);
    assert_eq!((fs::read_to_string(mine).unwrap().as_str(), lost.is_file()), ("mine", true));
    boardbench(&folder, &["init", "robot/gomoku.c"]).assert_refused("cannot write robot");
}

#[test]
fn a_file_where_a_folder_belongs_is_named_before_any_is_written() {
    let folder = folder_with(&[("robot", "mine")]);
    boardbench(&folder, &["init"]).assert_refused("robot: a file is there in place of a folder");
    assert!(!folder.path().join("scenarios/games.toml").exists());
}

#[test]
fn each_shell_is_told_of_the_flags() {
    for shell in ["bash", "Zsh", "fish", "powershell", "elvish"] {
        let script = boardbench(".", &["completions", shell]);
        assert!(script.status == 0 && script.out.contains("save-failures"), "{shell}");
    }
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_a_flag() {
    let script = boardbench(".", &["completions", "bash"]).out;
    let asking = "COMP_WORDS=(boardbench run --base); COMP_CWORD=2
        _boardbench boardbench --base run; echo ${COMPREPLY[@]}";
    let folder = folder_with(&[("try", script + asking)]);
    let output = Command::new("bash").arg(folder.path().join("try")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "--baseline\n");
}
