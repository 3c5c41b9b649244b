//! Our end of a pipe to a child. It stops waiting once the child has been ended, since a process
//! that got away may hold the other end open for ever.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub struct Pipe<T> {
    end: T,
    child_ended: Arc<AtomicBool>,
}

impl<T: PipeEnd> Pipe<T> {
    pub fn new(end: T, child_ended: &Arc<AtomicBool>) -> io::Result<Self> {
        end.set_nonblocking()?;
        Ok(Self { end, child_ended: Arc::clone(child_ended) })
    }

    /// Tries until the pipe is ready, and gives 0 bytes once there is nobody to wait for.
    fn when_ready(
        &mut self,
        mut transfer: impl FnMut(&mut T) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            let has_ended = self.child_ended.load(Relaxed);
            match transfer(&mut self.end) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock && has_ended => {
                    return Ok(0);
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.end.wait_a_moment(),
                outcome => return outcome,
            }
        }
    }
}

impl<T: PipeEnd + Read> Read for Pipe<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.when_ready(|end| end.read(buffer))
    }
}

impl<T: PipeEnd + Write> Write for Pipe<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.when_ready(|end| end.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.end.flush()
    }
}

pub trait PipeEnd {
    fn set_nonblocking(&self) -> io::Result<()>;

    /// Returns early when the pipe is ready.
    fn wait_a_moment(&self);
}

#[cfg(unix)]
impl<T: std::os::fd::AsFd> PipeEnd for T {
    fn set_nonblocking(&self) -> io::Result<()> {
        Ok(rustix::io::ioctl_fionbio(self, true)?)
    }

    fn wait_a_moment(&self) {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let moment = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
        // An end is open for one direction, so only that one can be ready.
        poll(&mut [PollFd::new(self, PollFlags::IN | PollFlags::OUT)], Some(&moment)).ok();
    }
}

/// Elsewhere a pipe blocks.
#[cfg(not(unix))]
impl<T> PipeEnd for T {
    fn set_nonblocking(&self) -> io::Result<()> {
        Ok(())
    }

    fn wait_a_moment(&self) {}
}
