//! Transforms a stream's chunks on several threads, and keeps their order.
//!
//! Each thread reads a chunk, transforms it and writes it, so the data stays in one core's cache.

use crate::Error;
use crate::buffer::Buffer;
use crate::segment::Position;
use std::io::{Read, Write};
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

/// The most memory that the threads' buffers take together, unless one alone is larger.
const BUFFER_BUDGET: usize = 24 << 20;
const MAX_THREADS: usize = 64;

struct Reading<R> {
    input: R,
    next: u64,
    bytes: u64,
    ended: bool,
}

struct Writing<W> {
    output: W,
    next: u64,
    bytes: u64,
    /// The first failure in stream order. Nothing after it is written.
    failure: Option<Error>,
}

/// `transform` gets a buffer with a chunk of the given length, and returns the result's length.
/// Returns the bytes read and written.
pub fn run(
    input: impl Read + Send,
    output: impl Write + Send,
    [chunk_len, buffer_len]: [usize; 2],
    threads: Option<NonZeroUsize>,
    transform: impl Fn(Position, &mut [u8], usize) -> Result<usize, Error> + Sync,
) -> Result<[u64; 2], Error> {
    let reading = Mutex::new(Reading { input, next: 0, bytes: 0, ended: false });
    let writing = Mutex::new(Writing { output, next: 0, bytes: 0, failure: None });
    let turn = Condvar::new();
    let work = || {
        let mut buffer = Buffer::new(buffer_len);
        loop {
            let Some((position, len)) = lock(&reading).read(&mut buffer, chunk_len) else {
                return;
            };
            let len = len.and_then(|len| {
                transform(position, buffer.start(len + buffer_len - chunk_len), len)
            });
            let waiting = |writing: &mut Writing<_>| {
                writing.next != position.index && writing.failure.is_none()
            };
            let mut writing =
                turn.wait_while(lock(&writing), waiting).unwrap_or_else(PoisonError::into_inner);
            // Waiters wake only once the lock is free. Telling them now also covers a writer's panic.
            writing.next += 1;
            turn.notify_all();
            if !writing.write(len.map(|len| &*buffer.start(len))) {
                return;
            }
        }
    };
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 1..threads.min(BUFFER_BUDGET / buffer_len).min(MAX_THREADS) {
            // If the system has no more threads to give, the others do the work.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    let mut writing = lock(&writing);
    let flushed = writing.output.flush().map_err(Error::Write);
    writing.failure.take().map_or(flushed, Err)?;
    Ok([lock(&reading).bytes, writing.bytes])
}

impl<R: Read> Reading<R> {
    fn read(
        &mut self,
        buffer: &mut Buffer,
        chunk_len: usize,
    ) -> Option<(Position, Result<usize, Error>)> {
        // It stays set if the reader panics.
        if std::mem::replace(&mut self.ended, true) {
            return None;
        }
        let mut filled = 0;
        let len = buffer.fill(&mut self.input, &mut filled, chunk_len).map(|()| filled);
        self.ended = !len.as_ref().is_ok_and(|&len| len == chunk_len);
        self.bytes += len.as_ref().map_or(0, |&len| len as u64);
        self.next += 1;
        Some((Position { index: self.next - 1, last: self.ended }, len.map_err(Error::Read)))
    }
}

impl<W: Write> Writing<W> {
    /// Returns whether to go on.
    fn write(&mut self, chunk: Result<&[u8], Error>) -> bool {
        if self.failure.is_none() {
            self.bytes += chunk.as_ref().map_or(0, |chunk| chunk.len() as u64);
            self.failure =
                chunk.and_then(|chunk| self.output.write_all(chunk).map_err(Error::Write)).err();
        }
        self.failure.is_none()
    }
}

/// A panic reaches the caller when the threads are joined, so poisoning adds nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
