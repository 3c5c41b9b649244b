//! What commands share outside the explorer: stdout, messages, the progress bar and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::engine::Counters;
use crate::run_handle::RunHandle;
use crate::scenario::Machine;
use crate::text::{lossy, printable, printable_lines};

static SIGNAL: AtomicU8 = AtomicU8::new(0);

pub struct Console {
    pub run_handle: Arc<RunHandle>,
    bar: ProgressBar,
}

impl Console {
    /// A progress bar appears on a terminal once the work has taken half a second.
    pub fn new() -> Self {
        let console = Self { run_handle: Arc::default(), bar: ProgressBar::hidden() };
        if io::stderr().is_terminal() {
            let run_handle = Arc::clone(&console.run_handle);
            let bar = console.bar.clone();
            thread::spawn(move || {
                thread::sleep(Duration::from_millis(500));
                bar.set_style(
                    ProgressStyle::with_template("{msg:10} {wide_bar} {pos:>3}% {elapsed}")
                        .unwrap_or(bar.style()),
                );
                bar.set_length(100);
                while !bar.is_finished() {
                    let (stage, fraction) = run_handle.progress();
                    // Someone may be typing the input.
                    if bar.is_hidden()
                        && (stage != "Reading" || !io::stdin().is_terminal() || fraction > 0.0)
                    {
                        bar.set_draw_target(ProgressDrawTarget::stderr());
                    }
                    bar.set_message(stage);
                    bar.set_position((fraction * 100.0) as u64);
                    thread::sleep(Duration::from_millis(100));
                }
            });
        }
        console
    }

    /// Takes the progress bar off the screen while `print` writes there.
    pub fn without_progress<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    pub fn hide_progress(&self) {
        self.bar.finish_and_clear();
    }

    /// Hides the progress bar, and passes on what a driver printed.
    pub fn finish(&self) {
        self.hide_progress();
        for line in self.run_handle.take_prints().lines() {
            pass_on(line);
        }
    }

    /// From here on a signal cancels the work, so that unfinished folders are removed.
    #[cfg(unix)]
    pub fn catch_signals(&self) -> Result<()> {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
        let wanted =
            [SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(|&signal| !is_ignored(signal));
        let mut signals = signal_hook::iterator::Signals::new(wanted)?;
        let run_handle = Arc::clone(&self.run_handle);
        thread::Builder::new().spawn(move || {
            // A file size limit is then an ordinary failed write.
            let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) else { return };
            SIGNAL.store(signal as u8, Relaxed);
            run_handle.cancel();
            // The work may be stuck writing to a pipe that nobody reads.
            thread::sleep(Duration::from_secs(1));
            std::process::exit(128 + signal);
        })?;
        Ok(())
    }

    #[cfg(not(unix))]
    pub fn catch_signals(&self) -> Result<()> {
        Ok(())
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.finish();
    }
}

/// Whoever started mrlens may have asked for a signal to be ignored, as `nohup` does.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: with no new action, sigaction only fills in the old one, for which zeros are valid.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// The exit code for the signal that stopped the work, if one did.
pub fn interruption() -> Option<u8> {
    match SIGNAL.load(Relaxed) {
        0 => None,
        signal => Some(128 + signal),
    }
}

pub fn start_threads(machine: &Machine) -> Result<()> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(machine.threads.unwrap_or(0).into())
        .build_global()
        .context("cannot start the threads. Try fewer, with --threads")
}

/// Writes whole lines of data. On a terminal, control characters are shown as escapes.
pub fn print(lines: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = if stdout.is_terminal() {
        let text = lossy(lines);
        let shown = text.split_inclusive(['\n', '\t']).map(|cell| {
            let body = cell.trim_end_matches(['\n', '\t']);
            printable(body) + &cell[body.len()..]
        });
        stdout.write_all(shown.collect::<String>().as_bytes())
    } else {
        stdout.write_all(lines)
    };
    written.and_then(|()| stdout.flush()).context("cannot write the output")
}

/// With stderr gone, there is nobody left to tell.
pub fn say(message: &str) {
    writeln!(io::stderr(), "{}", printable_lines(message)).ok();
}

/// A line that a job printed. Its tabs stay tabs.
pub fn pass_on(line: &str) {
    let cells: Vec<String> = line.split('\t').map(printable).collect();
    writeln!(io::stderr(), "{}", cells.join("\t")).ok();
}

pub fn note(notice: &str) {
    say(&format!("mrlens: {}", printable(notice)));
}

pub fn counters(counters: &Counters, round: Option<usize>) {
    if let Some(round) = round {
        say(&format!("Round {}", round + 1));
    }
    for (name, count) in counters.named() {
        say(&format!("{}={count}", printable(name)));
    }
}
