//! A file mapped into memory, which another program may cut short at any time.
//!
//! Touching a page past the new end raises SIGBUS. The handler here puts zeros in place of the
//! map, so that the reader runs on, and whoever read asks [`Mapped::has_changed`] before they
//! trust what they saw.

use std::ffi::{c_int, c_void};
use std::ops::{Deref, Range};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::SystemTime;
use std::{fs, io, ptr};

use memmap2::{Mmap, MmapOptions, UncheckedAdvice};

/// Each keeps a file open, and some systems allow only 256 of those.
const MOST_MAPS: usize = 128;
/// This much of the end is kept, to tell a file that was appended to from one that was rewritten.
const TAIL_BYTES: usize = 4096;

/// A signal handler can take no lock, so it finds the maps in a fixed table.
static SLOTS: [Slot; MOST_MAPS] = [const {
    Slot { start: AtomicUsize::new(0), length: AtomicUsize::new(0), lost: AtomicBool::new(false) }
}; MOST_MAPS];

#[derive(Debug)]
struct Slot {
    /// Zero while the slot is free.
    start: AtomicUsize,
    length: AtomicUsize,
    lost: AtomicBool,
}

#[derive(Debug)]
pub struct Mapped {
    map: Mmap,
    slot: &'static Slot,
    file: fs::File,
    modified: SystemTime,
    tail: Vec<u8>,
}

impl Mapped {
    /// `None` if the map could not be guarded. The file has to be read then.
    pub fn new(file: fs::File, length: usize) -> io::Result<Option<Self>> {
        static IS_GUARDED: LazyLock<bool> = LazyLock::new(catch_sigbus);
        if !*IS_GUARDED {
            return Ok(None);
        }
        let modified = file.metadata()?.modified()?;
        // SAFETY: the map is only read, as plain bytes, and pages that vanish are replaced.
        let map = unsafe { MmapOptions::new().len(length).map(&file)? };
        let claim = |slot: &&Slot| {
            slot.start.compare_exchange(0, map.as_ptr() as usize, SeqCst, SeqCst).is_ok()
        };
        let Some(slot) = SLOTS.iter().find(claim) else { return Ok(None) };
        slot.lost.store(false, SeqCst);
        slot.length.store(length, SeqCst);
        let tail = map[length.saturating_sub(TAIL_BYTES)..].to_vec();
        Ok(Some(Self { map, slot, file, modified, tail }))
    }

    /// Whether the mapped bytes may differ from what they were. A log that only grows is unchanged.
    pub fn has_changed(&self) -> bool {
        let Ok(now) = self.file.metadata() else { return true };
        let length = self.map.len() as u64;
        let is_rewritten = now.len() == length && now.modified().ok() != Some(self.modified);
        now.len() < length
            || is_rewritten
            || !self.map.ends_with(&self.tail)
            || self.slot.lost.load(SeqCst)
    }

    pub fn release(&self, range: &Range<usize>) {
        // SAFETY: the map is never written, so the same bytes come back.
        unsafe {
            self.map.unchecked_advise_range(UncheckedAdvice::DontNeed, range.start, range.len())
        }
        .ok();
    }
}

impl Deref for Mapped {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.map
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        self.slot.length.store(0, SeqCst);
        self.slot.start.store(0, SeqCst);
    }
}

fn catch_sigbus() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and the handler has the form that SA_SIGINFO asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = replace_with_zeros as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGBUS, &action, ptr::null_mut()) == 0
    }
}

extern "C" fn replace_with_zeros(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes a valid `info`.
    let address = unsafe { (*info).si_addr() } as usize;
    for slot in &SLOTS {
        let start = slot.start.load(SeqCst);
        let length = slot.length.load(SeqCst);
        if (start..start + length).contains(&address) {
            slot.lost.store(true, SeqCst);
            let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            // SAFETY: this replaces exactly a map that the interrupted thread is borrowing.
            if unsafe { libc::mmap(start as *mut c_void, length, libc::PROT_READ, flags, -1, 0) }
                != libc::MAP_FAILED
            {
                return;
            }
        }
    }
    // SAFETY: both calls are allowed in a handler. Any other SIGBUS ends the process as usual.
    unsafe {
        libc::signal(libc::SIGBUS, libc::SIG_DFL);
        libc::raise(libc::SIGBUS);
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_file_may_grow_but_not_shrink() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&[b'x'; 1 << 20]).unwrap();
        let mapped = Mapped::new(file.try_clone().unwrap(), 1 << 20).unwrap().unwrap();
        file.write_all(b"more").unwrap();
        assert!(!mapped.has_changed());
        file.set_len(10).unwrap();
        assert_eq!(mapped[1 << 19], 0);
        file.set_len(2 << 20).unwrap();
        assert!(mapped.has_changed());
    }
}
