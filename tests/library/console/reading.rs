//! Console scenarios that cannot be used.

use boardbench_harness::Scenario;

#[test]
fn each_mistake_gets_an_error_that_names_it() {
    let errors = [
        "game.level = 4",
        "game.mode = 'solo'",
        "game.first = 'human'",
        "human.moves = ['d3', 'i4']",
        "human.moves = ['d3']\ngame.mode = 'computer-computer'",
        "hardware.column_resistor = 330",
        "hardware.row_driver = 'uln2003'",
        "hardware.battery.voltage = '8 V'",
        "firmware.set.step = '1 us'",
        "firmware.program = 'fast'",
        "firmware.pins.a0 = 'D0'",
        "firmware.program = 'absent.vcd'",
        "fault = [{ kind = 'hopper-jam' }]",
        "fault = [{ kind = 'dead-led', cell = 'j1' }]",
        "step = [{ press = 'button' }]",
        "step = [{ refill = true }]",
        "step = [{ wait_for = 'ball-landed' }]",
        "expect.outcome = 'robot-win'",
        "expect.violations = ['no-ball']",
        "expect.lcd.0 = 'hello'",
        "expect.turn.1.scan = ['a1']",
        "expect.display.refresh_rate = '> 100'",
        "expect.picture = 'RG'",
        "expect.findings = ['flickr']",
        "expect.overall.rate.human-win = '0 %'",
    ]
    .map(|text| Scenario::parse(&format!("rig = 'console'\n{text}")).unwrap_err().to_string());
    // The system's words for a missing file differ.
    let errors = errors.map(|error| error.split(".vcd:").next().unwrap().to_owned());
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn the_gantry_refuses_the_consoles_words() {
    for text in ["step = [{ press = 'set' }]", "expect.outcome = 'red-win'", "expect.findings = []"]
    {
        let error = Scenario::parse(&format!("rig = 'gantry'\n{text}")).unwrap_err().to_string();
        assert!(error.contains("unknown"), "{error}");
    }
}
