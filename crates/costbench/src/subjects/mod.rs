//! Adapters that make each implementation a timed call. `cargo bench` uses the same ones.

mod foreign;
mod gcrypt;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod limit;
mod openssl;
mod ours;
pub(crate) mod plain;
#[cfg(feature = "rust-peers")]
mod rust_peers;

use crate::case::{Case, OURS, Op};
use anyhow::{Result, ensure};
use blockciphers::{AnyMode, Backend, Mode, Padding};
use std::hint::black_box;
use std::mem::ManuallyDrop;

/// The implementations that `--peers` adds.
pub const PEERS: &[&str] = &[
    "openssl",
    "libgcrypt",
    "limit",
    #[cfg(feature = "rust-peers")]
    "rustcrypto",
    #[cfg(feature = "rust-peers")]
    "ring",
    #[cfg(feature = "rust-peers")]
    "kisaseed",
    #[cfg(feature = "rust-peers")]
    "simple-rijndael",
    #[cfg(feature = "rust-peers")]
    "blockciphers-traits",
];

/// Why a peer cannot run here, if it cannot.
pub fn absence(peer: &str) -> Option<&'static str> {
    match peer {
        "openssl" => openssl::library().err(),
        "libgcrypt" => gcrypt::library().err(),
        "limit" if cfg!(not(any(target_arch = "x86_64", target_arch = "aarch64"))) => {
            Some("it is written for x86-64 and aarch64 only")
        }
        _ => None,
    }
}

type Tag = [u8; 16];

/// Makes a number of calls, which alternate between two tags, and says whether all succeeded.
type Calls = Box<dyn FnMut(&mut [u8], &mut [Tag; 2], u64) -> bool>;

/// Puts the loop inside the box, so that no case pays for a dynamic call.
fn calls(mut call: impl FnMut(&mut [u8], &mut Tag) -> bool + 'static) -> Calls {
    Box::new(move |data, tags, count| {
        (0..count)
            .fold(true, |ok, index| ok & call(black_box(&mut *data), &mut tags[index as usize % 2]))
    })
}

/// For calls that cannot fail.
fn plain_calls(mut call: impl FnMut(&mut [u8]) + 'static) -> Calls {
    calls(move |data, _| {
        call(data);
        true
    })
}

/// Times `expand` without dropping its result.
fn key_setups<K>(key: &[u8], expand: impl Fn(&[u8]) -> K + 'static) -> Calls {
    let key = key.to_vec();
    plain_calls(move |_| {
        black_box(&ManuallyDrop::new(expand(black_box(&key))));
    })
}

/// What every implementation of a case is given.
#[derive(Clone)]
struct Inputs {
    case: Case,
    key: Vec<u8>,
    iv: Vec<u8>,
}

/// An implementation, ready to be timed.
pub struct Subject {
    calls: Calls,
    backend: String,
    /// The data and tags that a run starts from, where they matter.
    start: Option<Vec<u8>>,
    tags: [Tag; 2],
}

impl Subject {
    /// Sets the case up and checks its output against `blockciphers`' table backend, or returns
    /// `None` if the implementation does not have it.
    pub fn new(case: Case) -> Result<Option<Self>> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut bytes = |len| (0..len).map(|_| random.u8(..)).collect::<Vec<_>>();
        let (key, iv) =
            (bytes(case.mode.key_len(case.cipher)), bytes(case.mode.iv_len(case.cipher)));
        let inputs = Inputs { case, key, iv };
        let found = match case.implementation {
            OURS => Some(ours::adapter(&inputs)?),
            "openssl" => openssl::adapter(&inputs),
            "libgcrypt" => gcrypt::adapter(&inputs),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            "limit" => limit::adapter(&case),
            #[cfg(feature = "rust-peers")]
            name if PEERS.contains(&name) => rust_peers::adapter(&inputs),
            _ => plain::adapter(&inputs),
        };
        let Some((backend, calls)) = found else { return Ok(None) };
        let mut subject = Self { calls, backend, start: None, tags: [[0; 16]; 2] };
        if case.op != Op::KeySetup && case.implementation != "limit" {
            subject.check(&inputs)?;
        }
        Ok(Some(subject))
    }

    fn check(&mut self, Inputs { case, key, iv }: &Inputs) -> Result<()> {
        // Other modes' long calls repeat what their first 96 KiB do.
        let whole = matches!(case.mode, Mode::Xts | Mode::Gcm | Mode::Adiantum);
        let len = if whole { case.bytes } else { case.bytes.min(3 << 15) };
        let oracle = AnyMode::new(case.cipher, case.mode, Padding::None, key, Backend::Table)?;
        let encrypt = |message: &[u8]| -> Result<(Vec<u8>, Tag)> {
            let mut buffer = [message, &[0; 16]].concat();
            oracle.encrypt(iv, &[], &mut buffer, len)?;
            let tag = Tag::try_from(buffer.split_off(len).as_slice())?;
            Ok((buffer, tag))
        };
        let message: Vec<u8> = (0..len).map(|i| (i % 251) as u8).collect();
        let (ciphertext, tag) = encrypt(&message)?;
        let (mut data, expected) =
            if case.op == Op::Encrypt { (message, ciphertext) } else { (ciphertext, message) };
        if case.op == Op::Decrypt && case.mode == Mode::Gcm {
            // A plaintext is also the ciphertext of its own ciphertext, under a second tag. So
            // repeated calls in place all authenticate.
            self.tags = [tag, encrypt(&data)?.1];
            self.start = Some(data.clone());
        }
        self.run(&mut data, 1)?;
        ensure!(data == expected && self.tags[0] == tag, "{case} gave a wrong result");
        Ok(())
    }

    /// What runs: a backend of `blockciphers`, or a peer's version.
    pub fn backend(&self) -> &str {
        &self.backend
    }

    /// Prepares `data` for [`run`](Self::run). It is not part of the timed work.
    pub fn reset(&self, data: &mut [u8]) {
        if let Some(start) = &self.start {
            data.copy_from_slice(start);
        }
    }

    /// Makes `count` calls on `data`, which has the case's length.
    pub fn run(&mut self, data: &mut [u8], count: u64) -> Result<()> {
        ensure!((self.calls)(data, &mut self.tags, count), "a call to {} failed", self.backend);
        Ok(())
    }
}
