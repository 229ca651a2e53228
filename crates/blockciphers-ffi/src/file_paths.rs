//! A whole file from one path to another, as C and Java both see it.

use crate::file_job::FileJob;
use crate::status::Status;
use alloc::{vec, vec::Vec};
use blockciphers_file::HEADER_LEN;
use blockciphers_file::disk::{DiskError, Draft, Source};
use core::ffi::CStr;
use zeroize::Zeroizing;

/// How much is read at a time. It stays in the cache.
const CHUNK_LEN: usize = 1 << 16;

/// A status, and the system's own code if it has one.
#[derive(Clone, Copy)]
pub struct Failure(pub Status, pub Option<i32>);

impl From<Status> for Failure {
    fn from(status: Status) -> Self {
        Self(status, None)
    }
}

fn failure(otherwise: Status) -> impl Fn(DiskError) -> Failure {
    move |error| match error {
        DiskError::System(code) => Failure(otherwise, Some(code)),
        DiskError::Exists => Status::OutputExists.into(),
        DiskError::Changed if otherwise == Status::CannotRead => Status::InputChanged.into(),
        _ => otherwise.into(),
    }
}

/// An open input and the draft of its output. Dropping it leaves no trace of the output.
pub struct Paths {
    input: Source,
    /// `None` once it has its name.
    output: Option<Draft>,
    chunk: Zeroizing<Vec<u8>>,
    input_bytes: u64,
}

impl Paths {
    pub fn open(input: &CStr, output: &CStr) -> Result<Self, Failure> {
        Ok(Self {
            input: Source::open_c(input).map_err(failure(Status::CannotRead))?,
            output: Some(Draft::new_c(output).map_err(failure(Status::CannotWrite))?),
            chunk: Zeroizing::new(vec![0; CHUNK_LEN]),
            input_bytes: 0,
        })
    }

    /// Fills the start of the chunk, and gives fewer bytes only at the end of the input.
    fn read(&mut self, len: usize) -> Result<usize, Failure> {
        let mut filled = 0;
        while filled < len {
            match self
                .input
                .read_some(&mut self.chunk[filled..len])
                .map_err(failure(Status::CannotRead))?
            {
                0 => break,
                count => filled += count,
            }
        }
        self.input_bytes += filled as u64;
        Ok(filled)
    }

    pub fn header(&mut self) -> Result<&[u8], Failure> {
        self.read(HEADER_LEN).map(|len| &self.chunk[..len])
    }

    /// Does a little of the job, and returns the bytes of input so far, or `None` once the output has its name.
    /// A caller that stops at any `Some` has cancelled in time.
    pub fn step(&mut self, job: &mut FileJob) -> Result<Option<u64>, Failure> {
        if job.is_complete() {
            let draft = self.output.take().ok_or(Status::BadContext)?;
            return draft.commit().map(|()| None).map_err(failure(Status::CannotWrite));
        }
        let (len, mut taken) = (self.read(CHUNK_LEN)?, 0);
        while taken < len {
            taken += job.put(&self.chunk[taken..len])?;
            self.write(job)?;
        }
        if len < CHUNK_LEN {
            job.end();
            self.write(job)?;
        }
        Ok(Some(self.input_bytes))
    }

    fn write(&mut self, job: &mut FileJob) -> Result<(), Failure> {
        let (draft, mut written) = (self.output.as_mut().ok_or(Status::BadContext)?, Ok(()));
        while written.is_ok() && job.get(usize::MAX, |ready| written = draft.append(ready))? > 0 {}
        written.map_err(failure(Status::CannotWrite))
    }
}
