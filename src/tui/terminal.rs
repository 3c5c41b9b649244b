//! Taking the terminal, and giving it back exactly once: on quit, on a panic, on a signal.

use std::io::{self, BufWriter, Stdout};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;

use super::theme;

static TAKEN: AtomicBool = AtomicBool::new(false);

pub enum TerminalEvent {
    Input(event::Event),
    /// The terminal has gone, or a signal asks the program to end.
    End,
    #[cfg_attr(not(unix), expect(dead_code))]
    Suspend,
}

type Backend = ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>;

pub struct Terminal {
    /// Its own drop would print a complaint when the terminal has gone.
    screen: std::mem::ManuallyDrop<Backend>,
    colours: bool,
}

impl Terminal {
    /// `send` gets every event, and returns whether anyone still listens.
    pub fn open(send: impl Fn(TerminalEvent) -> bool + Clone + Send + 'static) -> Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        listen_for_signals(send.clone())?;
        #[cfg(unix)]
        restore_on_abort()?;
        let screen =
            Backend::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?;
        let colours = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let terminal = Self { screen: std::mem::ManuallyDrop::new(screen), colours };
        take().context("the explorer needs a terminal. Without one, use `mrlens run`")?;
        // Nothing waits for this thread: after a hang-up, its read may never return.
        thread::Builder::new().spawn(move || {
            while let Ok(event) = event::read() {
                if !send(TerminalEvent::Input(event)) {
                    return;
                }
            }
            send(TerminalEvent::End);
        })?;
        Ok(terminal)
    }

    pub fn size(&self) -> io::Result<(u16, u16)> {
        terminal::size()
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.screen.draw(|frame| {
            draw(frame.buffer_mut());
            if !self.colours {
                theme::remove_colours(frame.buffer_mut());
            }
        })?;
        Ok(())
    }

    /// Drops the keys that the terminal still holds, and lets those already read reach the channel.
    pub fn discard_typed_keys(&self) {
        // SAFETY: the call takes only numbers.
        #[cfg(unix)]
        unsafe {
            libc::tcflush(libc::STDOUT_FILENO, libc::TCIFLUSH)
        };
        thread::sleep(Duration::from_millis(30));
    }

    /// Ctrl-Z: gives the terminal back to the shell, and repaints all of it on return.
    pub fn suspend(&mut self) -> io::Result<()> {
        restore();
        #[cfg(unix)]
        stop_process_group()?;
        take()?;
        self.screen.swap_buffers();
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// The mouse is left alone, so that text can be selected.
fn take() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    TAKEN.store(true, SeqCst);
    execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All))?;
    // Old Windows consoles cannot do this.
    execute!(io::stdout(), EnableBracketedPaste).ok();
    Ok(())
}

/// A second restore would hide a panic's message. After a hang-up, each step fails harmlessly.
fn restore() {
    if TAKEN.swap(false, SeqCst) {
        execute!(io::stdout(), DisableBracketedPaste).ok();
        execute!(io::stdout(), LeaveAlternateScreen, cursor::Show).ok();
        terminal::disable_raw_mode().ok();
    }
}

/// Does what Ctrl-Z does outside raw mode. The shell takes the terminal back only once the script
/// that started us has stopped too. With no shell to resume us, the system ignores the signal.
#[cfg(unix)]
fn stop_process_group() -> io::Result<()> {
    use rustix::process::{Signal, kill_current_process_group};
    // SAFETY: all zeros is the default action, and the handler that is put back is the one taken out.
    unsafe {
        let default: libc::sigaction = std::mem::zeroed();
        let mut handler = default;
        libc::sigaction(libc::SIGTSTP, &default, &mut handler);
        let sent = kill_current_process_group(Signal::TSTP);
        libc::sigaction(libc::SIGTSTP, &handler, std::ptr::null_mut());
        Ok(sent?)
    }
}

/// Running out of memory or stack aborts the program without a panic.
#[cfg(unix)]
fn restore_on_abort() -> io::Result<()> {
    use signal_hook::low_level::{emulate_default_handler, register};
    /// Bracketed paste off, the main screen, the cursor shown.
    const CODES: &str = "\x1b[?2004l\x1b[?1049l\x1b[?25h";
    // SAFETY: the handler takes no lock and allocates nothing, which is why it cannot call `restore`.
    unsafe {
        let mut settings: libc::termios = std::mem::zeroed();
        libc::tcgetattr(libc::STDOUT_FILENO, &mut settings);
        register(libc::SIGABRT, move || {
            if TAKEN.swap(false, SeqCst) {
                libc::write(libc::STDOUT_FILENO, CODES.as_ptr().cast(), CODES.len());
                libc::tcsetattr(libc::STDOUT_FILENO, libc::TCSANOW, &settings);
            }
            emulate_default_handler(libc::SIGABRT).ok();
        })?;
    }
    Ok(())
}

#[cfg(unix)]
fn listen_for_signals(send: impl Fn(TerminalEvent) -> bool + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGXFSZ};
    let mut signals =
        signal_hook::iterator::Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGXFSZ])?;
    thread::Builder::new().spawn(move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            send(if signal == SIGTSTP { TerminalEvent::Suspend } else { TerminalEvent::End });
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
fn listen_for_signals(_: impl Fn(TerminalEvent) -> bool) -> io::Result<()> {
    Ok(())
}
