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

/// No pipe gives more than this in one read, unless its owner has enlarged it.
const PIPE_LEN: usize = 64 << 10;

pub struct Plan {
    pub chunk_len: usize,
    /// What a chunk gains when it is transformed.
    pub growth: usize,
    /// Whether the transform can refuse a chunk.
    pub can_fail: bool,
    pub threads: Option<NonZeroUsize>,
}

struct Reading<R> {
    input: R,
    next: u64,
    bytes: u64,
    ended: bool,
    /// Whether the last chunk came as a pipe's or a socket's would, so that the next may never come.
    may_stall: bool,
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
    buffer: Buffer,
    Plan { chunk_len, growth, can_fail, threads }: Plan,
    transform: impl Fn(Position, &mut [u8], usize) -> Result<usize, Error> + Sync,
) -> Result<[u64; 2], Error> {
    let reading = Mutex::new(Reading { input, next: 0, bytes: 0, ended: false, may_stall: true });
    let writing = Mutex::new(Writing { output, next: 0, bytes: 0, failure: None });
    let turn = Condvar::new();
    let work = |mut buffer: Buffer| {
        loop {
            let mut input = lock(&reading);
            let Some((position, len)) = input.read(&mut buffer, chunk_len) else { return };
            // A thread that waits in `read` cannot be called back, and would hold up the error.
            let held_input = (can_fail && input.may_stall).then_some(input);
            let len = len.and_then(|len| transform(position, buffer.start(len + growth), len));
            if let Some(mut input) = held_input {
                input.ended |= len.is_err();
            }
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
    let buffer_len = chunk_len + growth;
    thread::scope(|scope| {
        for _ in 1..threads.min(BUFFER_BUDGET / buffer_len).min(MAX_THREADS) {
            // If the system has no more threads or memory to give, the others do the work.
            let Ok(buffer) = Buffer::new(buffer_len) else { break };
            let _ = thread::Builder::new().spawn_scoped(scope, || work(buffer));
        }
        work(buffer);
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
        let (mut filled, mut reads, mut has_more) = (0, 0, Ok(true));
        while filled < chunk_len && matches!(has_more, Ok(true)) {
            (has_more, reads) =
                (buffer.read_more(&mut self.input, &mut filled, chunk_len), reads + 1);
        }
        let len = has_more.map(|_| filled);
        self.may_stall = reads > 1 || chunk_len <= PIPE_LEN;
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
