//! The three ways that data goes through a mode: as a stream, sector by sector, or whole.

use super::Job;
use crate::console::parse::MAX_SIZE;
use anyhow::{Context, Result, bail, ensure};
use blockciphers::{AnyStream, Error, Mode};
use std::io::{ErrorKind, Read, Write};

/// It fits in the cache.
pub const CHUNK_LEN: usize = 3 << 16;

/// Calls `work` on each `len` bytes of the input, and on what is left.
pub fn chunks(
    input: &mut dyn Read,
    len: usize,
    mut work: impl FnMut(&mut [u8]) -> Result<()>,
) -> Result<()> {
    let (mut buffer, mut filled) = (Vec::new(), 0);
    buffer
        .try_reserve_exact(len)
        .with_context(|| format!("there is not enough memory for {len} bytes at a time"))?;
    loop {
        // A huge sector's memory is touched only as its data comes.
        buffer.resize(buffer.len().max(len.min(filled + CHUNK_LEN)), 0);
        match input.read(&mut buffer[filled..]) {
            Ok(0) => return work(&mut buffer[..filled]),
            Ok(count) => filled += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error).context("cannot read the input"),
        }
        if filled == len {
            work(&mut buffer[..std::mem::take(&mut filled)])?;
        }
    }
}

/// The end of a stream, for the hints.
#[derive(Default)]
pub struct Tail {
    pub bytes: Vec<u8>,
    pub output_len: u64,
    pub input_ends_in_zero: bool,
}

/// So much output is always held back. It covers the longest padding.
const TAIL_LEN: usize = 256;

pub fn stream(
    job: &Job,
    mut stream: AnyStream,
    input: &mut dyn Read,
    output: &mut dyn Write,
) -> Result<Tail> {
    stream.associate(&job.aad)?;
    let (mut buffer, mut ready) =
        (vec![0; CHUNK_LEN + 2 * TAIL_LEN + 3 * AnyStream::MAX_FINISH_LEN], 0_usize);
    let (mut input_len, mut written, mut last_byte) = (0, 0, None);
    // Each result waits for the next, so that a short message which fails at its end writes nothing.
    chunks(input, CHUNK_LEN, |chunk| {
        last_byte = chunk.last().copied().or(last_byte);
        let passed = ready.saturating_sub(TAIL_LEN);
        output.write_all(&buffer[..passed])?;
        buffer.copy_within(passed..ready, 0);
        ready -= passed;
        ready += stream.update(chunk, &mut buffer[ready..])?.len();
        (input_len, written) = (input_len + chunk.len() as u64, written + passed as u64);
        Ok(())
    })?;
    let excess = |unit: usize| (input_len % unit as u64) as usize;
    if let (Some((padding, unit)), true) = (job.own_padding, job.encrypts) {
        let mut last = [0; 2 * TAIL_LEN];
        let filler = &padding.pad(&mut last, excess(unit), unit)?[excess(unit)..];
        ready += stream.update(filler, &mut buffer[ready..])?.len();
    }
    ready += stream.finish(&mut buffer[ready..])?.len();
    if let (Some((padding, unit)), false) = (job.own_padding, job.encrypts) {
        ensure!(excess(unit) == 0, "{input_len} bytes are not a multiple of --pad-to {unit}");
        let start = ready.saturating_sub(unit);
        ready = start + padding.unpad(&buffer[start..ready], unit)?.len();
    }
    output.write_all(&buffer[..ready])?;
    Ok(Tail {
        bytes: buffer[ready.saturating_sub(TAIL_LEN)..ready].into(),
        output_len: written + ready as u64,
        input_ends_in_zero: last_byte == Some(0),
    })
}

/// A sector's tweak is its number, little-endian, as in Linux's `plain64`.
pub fn sectors(
    job: &Job,
    (sector_len, mut number, step): (usize, u128, u64),
    known_len: Option<u64>,
    input: &mut dyn Read,
    output: &mut dyn Write,
) -> Result<()> {
    let check = |total: u64| match total % sector_len as u64 {
        0 => Ok(()),
        _ => {
            Err(Error::PartialSector { sector_len, actual: total.try_into().unwrap_or(usize::MAX) })
        }
    };
    let (mut tweak, mut total) = (job.iv.clone(), 0);
    if let Some(len) = known_len {
        check(len)?;
    }
    chunks(input, CHUNK_LEN.next_multiple_of(sector_len), |chunk| {
        total += chunk.len() as u64;
        check(total)?;
        for sector in chunk.chunks_exact_mut(sector_len) {
            tweak[..16].copy_from_slice(&number.to_le_bytes());
            if let (Some(essiv), Some(iv)) = (&job.essiv, tweak.first_chunk_mut()) {
                essiv.encrypt_block(iv);
            }
            number = number.wrapping_add(step.into());
            match job.encrypts {
                true => job.keyed.encrypt(&tweak, &[], sector, sector_len)?,
                false => job.keyed.decrypt(&tweak, &[], sector)?,
            };
        }
        Ok(output.write_all(chunk)?)
    })
}

/// Returns the input's length.
pub fn whole(
    job: &Job,
    mode: Mode,
    known_len: Option<u64>,
    input: &mut dyn Read,
    output: &mut dyn Write,
) -> Result<usize> {
    let (most, advice) = match mode {
        Mode::Xts => {
            (16 << 20, "an XTS sector has at most 16 MiB. A disk image needs --sector-size")
        }
        Mode::Gcm | Mode::XaesGcm if !job.encrypts => (
            MAX_SIZE,
            "GCM decrypts at most 1 GiB to a pipe or a device. With --output FILE it has no such limit",
        ),
        _ => (MAX_SIZE, "this mode takes at most 1 GiB; `costbench encrypt` has no limit"),
    };
    let limit =
        (if job.encrypts { most } else { job.keyed.ciphertext_len(most).unwrap_or(most) }) as u64;
    if known_len.is_some_and(|len| len > limit) {
        bail!(advice);
    }
    let data = crate::record::load::read_at_most(input, limit).context("cannot read the input")?;
    let mut data = data.context(advice)?;
    let len = data.len();
    let result = if job.encrypts {
        data.try_reserve_exact(64).context("there is not enough memory")?;
        data.resize(len + 64, 0);
        job.keyed.encrypt(&job.iv, &job.aad, &mut data, len)
    } else {
        job.keyed.decrypt(&job.iv, &job.aad, &mut data)
    };
    output.write_all(result?)?;
    Ok(len)
}
