//! Chromium, driven over its DevTools protocol on a pair of pipes.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

/// What every script can use. `until` waits for a value, since the page unpacks its data in the
/// background.
const PRELUDE: &str = "
    const all = (query) => [...document.querySelectorAll(query)];
    const one = (query) => document.querySelector(query);
    const text = (query) => one(query).textContent.replaceAll('\\u00a0', ' ');
    const until = async (get) => {
        for (let tries = 0; tries < 3000; tries++) {
            await new Promise((done) => setTimeout(done, 20));
            if (get()) return get();
        }
        throw new Error(`never true: ${get}`);
    };
    const follow = async (link) => {
        const old = one('#run h1');
        link.click();
        await until(() => one('#run h1') && one('#run h1') !== old && all('canvas').every((it) => it.width !== 300));
    };
    const slide = (slider, value) => {
        slider.value = value;
        slider.dispatchEvent(new Event('input'));
    };";

pub(super) struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<String>,
    calls: u64,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub(super) fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
        // Chromium reads from descriptor 3 and writes to 4.
        let mut child = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"])
            .args(["--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run"])
            .args(["--disable-background-networking", "--disable-component-update"])
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .args(is_root.then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        Self { child, replies, session: None, calls: 0, _profile: profile }
    }

    /// Opens a file in a new tab of this size, at an address within it.
    pub(super) fn open(&mut self, file: &Path, fragment: &str, [width, height]: [u32; 2]) {
        self.session = None;
        let tab = self.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        self.session =
            self.call("Target.attachToTarget", attach)["sessionId"].as_str().map(Into::into);
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
        self.call("Page.enable", json!({}));
        self.send(
            "Page.navigate",
            json!({ "url": format!("file://{}{fragment}", file.display()) }),
        );
        while self.receive()["method"] != "Page.loadEventFired" {}
    }

    /// Runs the body of an async function in the page, and gives what it returns.
    pub(super) fn run(&mut self, script: &str) -> Value {
        let expression = format!("(async () => {{ {PRELUDE} {script} }})()");
        let request =
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let reply = self.call("Runtime.evaluate", request);
        assert_eq!(reply["exceptionDetails"], Value::Null);
        reply["result"]["value"].clone()
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        loop {
            let reply = self.receive();
            if reply["id"] == self.calls {
                assert_eq!(reply["error"], Value::Null, "{method}");
                return reply["result"].clone();
            }
        }
    }

    fn send(&mut self, method: &str, params: Value) {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = json!(session);
        }
        write!(self.child.stdin.as_ref().unwrap(), "{}", format_args!("{message}\0")).unwrap();
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.replies.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "Chromium has ended");
        serde_json::from_slice(&message).unwrap()
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe is closed, which `wait` does.
    fn drop(&mut self) {
        self.child.wait().ok();
    }
}
