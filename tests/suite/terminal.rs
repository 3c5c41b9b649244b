//! The real binary in a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

/// Only a test that is about to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    pty: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    folder: tempfile::TempDir,
}

impl Terminal {
    /// Runs a shell command, in which `$0` is the binary.
    pub fn run(command: &str) -> Self {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let mut shell = CommandBuilder::new("sh");
        shell.args(["-c", command, env!("CARGO_BIN_EXE_mrlens")]);
        shell.cwd(folder.path());
        shell.env("TERM", "xterm-256color");
        shell.env("TMPDIR", folder.path());
        let child = pty.slave.spawn_command(shell).unwrap();
        let mut reader = pty.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while reader
                .read(&mut bytes)
                .is_ok_and(|read| read > 0 && sender.send(bytes[..read].to_vec()).is_ok())
            {
            }
        });
        Self {
            child,
            keys: pty.master.take_writer().unwrap(),
            pty: pty.master,
            output,
            parser: vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0),
            folder,
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn wait_until(&mut self, test: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !test(self.parser.screen()) {
            let bytes =
                self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            self.parser
                .process(&bytes.unwrap_or_else(|_| {
                    panic!("gave up at:\n{}", self.parser.screen().contents())
                }));
        }
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(|screen| screen.contents().contains(text))
    }

    #[track_caller]
    fn is_given_back(&mut self) -> &mut Self {
        self.wait_until(|screen| {
            !screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste()
        })
    }

    fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap(), signal)
            .unwrap();
        self
    }

    fn exit_code(&mut self) -> u32 {
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().ok();
    }
}

#[test]
fn a_lecturer_steps_from_the_picker_through_a_join() {
    let mut terminal = Terminal::run("exec $0");
    terminal
        .wait_for("wordcount")
        .press("\tjjj\r\r")
        .wait_for("step 1 of")
        .press("5\x1b[6~\x1b[C ")
        .wait_for("Tom · Mary");
    terminal.pty.resize(PtySize { rows: 45, cols: 160, ..PtySize::default() }).unwrap();
    terminal.parser.screen_mut().set_size(45.try_into().unwrap(), 160.try_into().unwrap());
    assert_eq!(terminal.wait_for("pseudocode").press("q").is_given_back().exit_code(), 0);
}

#[test]
fn playing_steps_by_itself() {
    Terminal::run("exec $0 explore dedup")
        .wait_for("step 1 of")
        .press("++++a")
        .wait_for("What the job cost");
}

#[test]
fn a_signal_restores_the_terminal_and_rescues_edits() {
    for signal in [Signal::TERM, Signal::HUP] {
        let mut terminal = Terminal::run("exec $0 explore dedup");
        terminal
            .wait_for("step 1 of")
            .press("iprecious")
            .wait_for("precious")
            .signal(signal)
            .is_given_back()
            .wait_for("unsaved edits");
        assert_eq!(terminal.exit_code(), 1);
        let rescued = std::fs::read_dir(terminal.folder.path()).unwrap().next().unwrap().unwrap();
        assert!(std::fs::read_to_string(rescued.path()).unwrap().contains("precious"));
    }
}

#[test]
fn ctrl_z_gives_the_terminal_to_the_shell_and_return_repaints_it() {
    for command in ["$0 explore sort", "sh -c '\"$0\" explore sort; true' $0"] {
        let mut terminal =
            Terminal::run(&format!("set -m; {command}; echo the shell is back; read line; fg"));
        terminal
            .wait_for("step 1 of")
            .press("\x1a")
            .is_given_back()
            .wait_for("the shell is back")
            .press("\r");
        assert_eq!(terminal.wait_for("How it was read").press("q").exit_code(), 0);
    }
}

#[test]
fn ctrl_z_does_not_stop_what_no_shell_could_resume() {
    Terminal::run("exec $0 explore sort")
        .wait_for("step 1 of")
        .press("\x1al")
        .wait_for("step 2 of");
}

#[test]
fn an_abort_restores_the_terminal() {
    let mut terminal = Terminal::run("ulimit -c 0; exec $0 explore sort");
    assert_ne!(terminal.wait_for("step 1 of").signal(Signal::ABORT).is_given_back().exit_code(), 0);
}

#[test]
fn usage_errors_show_escape_codes_as_text() {
    for arguments in
        ["$e", "run sort --$e", "run sort -r $e", "run sort --encoding $e", "run $e", "lesson $e"]
    {
        let mut terminal =
            Terminal::run(&format!("e=$(printf 'a\\033c\\007'); exec $0 {arguments}"));
        assert_eq!(terminal.wait_for(r"a\x1bc\x07").exit_code(), 2, "{arguments}");
    }
}

#[test]
fn keys_typed_before_the_question_about_code_do_not_answer_it() {
    let mut terminal = Terminal::run(concat!(
        "read line; exec $0 explore ",
        env!("CARGO_MANIFEST_DIR"),
        "/tests/saved/format-1.json"
    ));
    terminal
        .press(&format!("\r{}", "y".repeat(500)))
        .wait_for("Run it?")
        .press("n")
        .wait_for("Step through");
    terminal.wait_until(|screen| {
        !screen.contents().contains("Run it?") && screen.contents().contains("wordcount")
    });
    assert!(!terminal.parser.screen().contents().contains("round 2/2"));
}

#[test]
fn a_streaming_job_reloads_and_comes_back_without_its_files() {
    let mut terminal = Terminal::run(
        r#"mkdir -p job/bin job/words elsewhere; cd job
        printf 'import sys, mark\nfor line in sys.stdin: print(line.strip() + mark.MARK + open("w").read())' >bin/map.py
        echo 'MARK = "+one"' >bin/mark.py; printf +shipped >word.txt; echo +folder >words/last; echo in >in.txt
        printf '#!/bin/sh\nsed "s/\\t/$(cat words/last)/"' >../reduce.sh; chmod +x ../reduce.sh
        $0 explore streaming -files 'word.txt#w,words' -input in.txt -mapper 'python3 bin/map.py' -reducer ../reduce.sh
        mv streaming.json ../elsewhere; cd ../elsewhere; rm -r ../job ../reduce.sh; exec $0 explore streaming.json"#,
    );
    terminal.wait_for("step 1 of").press("5").wait_for("in+one+shipped+folder");
    std::fs::write(terminal.folder.path().join("job/bin/mark.py"), "MARK = '+second'").unwrap();
    terminal
        .wait_for("Reloaded bin/mark.py")
        .wait_for("[5 Reduce]")
        .press("s\r")
        .wait_for("Saved.")
        .press("q");
    terminal.wait_for("Run it?").press("y").wait_for("in+second+shipped+folder");
}

#[test]
fn a_bundled_job_imports_nothing_from_the_launch_folder() {
    Terminal::run("echo 'raise SystemExit(3)' >heapq.py; exec $0 explore top-n")
        .wait_for("step 1 of");
}

#[test]
fn a_paste_is_text_and_never_commands() {
    let mut terminal = Terminal::run("printf 'a\\033]0;x\\007\\n' | $0 explore wordcount -");
    terminal
        .wait_for(r"a\x1b]0;x\x07")
        .press("\x1b[200~q\x1b[201~i\x1b[200~q one\rtwo \x1b[201~\x13")
        .wait_for("3 rows added");
}

#[test]
fn without_colours_the_selection_still_shows() {
    let is_selected = |screen: &vt100::Screen| {
        screen
            .cell(2, 6)
            .is_some_and(|cell| cell.inverse() && cell.fgcolor() == vt100::Color::Default)
    };
    Terminal::run("NO_COLOR=1 exec $0").wait_until(is_selected);
}

#[test]
fn esc_stops_an_endless_loop() {
    let mut terminal = Terminal::run(
        "printf 'def mapper(o, line):\\n    while True: pass\\n' >j.py; exec $0 explore j.py j.py",
    );
    assert_eq!(
        terminal.wait_for("Mapping").press("\x1b").wait_for("cancelled").press("q").exit_code(),
        0
    );
}

#[test]
fn a_long_run_shows_progress_and_escapes_what_it_prints() {
    let mut terminal = Terminal::run(
        "printf 'until [ -e go ]; do sleep 0.05; done; printf \"a\\\\033[2J\\\\t1\"' >m.sh; exec $0 run streaming -input m.sh -mapper \"sh -c 'cd $PWD; . ./m.sh'\"",
    );
    terminal.wait_for("Mapping");
    std::fs::write(terminal.folder.path().join("go"), "").unwrap();
    assert_eq!(terminal.wait_for(r"a\x1b[2J").exit_code(), 0);
}
