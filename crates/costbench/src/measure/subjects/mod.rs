//! Adapters that make each implementation a timed call. `cargo bench` uses the same ones.

#[cfg(feature = "all-peers")]
mod aws_lc;
mod botan;
mod calls;
mod chacha;
mod foreign;
mod gcrypt;
mod ipsec_mb;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod limit;
mod openssl;
mod ours;
pub(crate) mod plain;
#[cfg(feature = "rust-peers")]
mod rust_peers;

use crate::record::case::{Case, OURS, Op};
use anyhow::{Result, ensure};
use blockciphers::{AnyCipher, AnyMode, Backend, Cmac, Mode, Padding};
use calls::{Calls, Data, Tag, calls, key_setups, plain_calls};

/// The implementations that `--peers` adds.
pub const PEERS: &[&str] = &[
    "openssl",
    "libgcrypt",
    "botan",
    "ipsec-mb",
    "limit",
    #[cfg(feature = "all-peers")]
    "aws-lc",
    #[cfg(feature = "all-peers")]
    "graviola",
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
        "botan" => botan::library().err(),
        "ipsec-mb" => ipsec_mb::library().err(),
        "limit" if cfg!(not(any(target_arch = "x86_64", target_arch = "aarch64"))) => {
            Some("it is written for x86-64 and aarch64 only")
        }
        _ => None,
    }
}

/// What every implementation of a case is given.
#[derive(Clone)]
struct Inputs {
    case: Case,
    key: Vec<u8>,
    iv: Vec<u8>,
    aad: Vec<u8>,
}

/// An implementation, ready to be timed.
pub struct Subject {
    case: Case,
    calls: Calls,
    /// Whether one of `calls` takes the whole batch.
    takes_batches: bool,
    backend: String,
    /// The input and tags that a run starts from, where they matter.
    start: Option<Vec<u8>>,
    tags: [Tag; 2],
}

impl Subject {
    /// Sets the case up and checks its output against `blockciphers`' table backend, or returns
    /// `None` if the implementation does not have it.
    pub fn new(case: Case) -> Result<Option<Self>> {
        case.check()?;
        let mut random = fastrand::Rng::with_seed(1);
        let mut bytes = |len| (0..len).map(|_| random.u8(..)).collect::<Vec<_>>();
        let (key, iv) =
            (bytes(case.mode.key_len(case.cipher)), bytes(case.mode.iv_len(case.cipher)));
        let inputs = Inputs { case, key, iv, aad: bytes(case.aad_bytes) };
        let found = match case.implementation {
            OURS => Some(ours::adapter(&inputs)?),
            // Others know a cipher by its name, which only the catalogue vouches for.
            _ if !case.is_in_catalogue() => None,
            "openssl" => openssl::adapter(&inputs),
            _ if case.is_chacha => chacha::adapter(&inputs),
            "ipsec-mb" => ipsec_mb::adapter(&inputs),
            "libgcrypt" => gcrypt::adapter(&inputs),
            "botan" => botan::adapter(&inputs),
            #[cfg(feature = "all-peers")]
            "aws-lc" => aws_lc::adapter(&inputs),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            "limit" => limit::adapter(&case),
            #[cfg(feature = "rust-peers")]
            name if PEERS.contains(&name) => rust_peers::adapter(&inputs),
            _ => plain::adapter(&inputs),
        };
        let Some((backend, calls)) = found else { return Ok(None) };
        let takes_batches =
            [OURS, "ipsec-mb"].contains(&case.implementation) && ours::is_one_batch(&case);
        let mut subject =
            Self { case, calls, takes_batches, backend, start: None, tags: [[0; 16]; 2] };
        if case.op != Op::KeySetup && case.implementation != "limit" && !case.is_chacha {
            subject.check(&inputs)?;
        }
        Ok(Some(subject))
    }

    fn check(&mut self, Inputs { case, key, iv, aad }: &Inputs) -> Result<()> {
        // These modes' long calls repeat what their first 96 KiB do.
        let repeats = matches!(case.mode, Mode::Ecb | Mode::Cbc | Mode::Ctr) && case.op != Op::Mac;
        let case =
            Case { bytes: if repeats { case.bytes.min(3 << 15) } else { case.bytes }, ..*case };
        let oracle = AnyMode::new(case.cipher, case.mode, Padding::None, key, Backend::Table)?;
        let encrypt = |message: &[u8]| -> Result<(Vec<u8>, Tag)> {
            if case.op == Op::Mac {
                let mut cmac = Cmac::try_new(AnyCipher::new(case.cipher, key, Backend::Table)?)?;
                return Ok((message.to_vec(), cmac.update(message).finish()));
            }
            let mut buffer = vec![0; message.len() + 16];
            let sealed = oracle.encrypt_into(iv, aad, message, &mut buffer)?;
            let split = sealed.split_last_chunk().filter(|_| case.mode.has_tag());
            Ok(split.map_or((sealed.to_vec(), [0; 16]), |(data, tag)| (data.to_vec(), *tag)))
        };
        let message: Vec<u8> = (0..case.bytes).map(|i| (i % 251) as u8).collect();
        let (ciphertext, tag) = encrypt(&message)?;
        let (input, expected) =
            if case.op == Op::Decrypt { (ciphertext, message) } else { (message, ciphertext) };
        if case.op == Op::Decrypt && (case.mode.has_tag() || case.is_apart()) && !repeats {
            // A plaintext is also the ciphertext of its own ciphertext, under a second tag. So
            // repeated calls in place all authenticate.
            self.tags = [tag, if case.is_apart() { tag } else { encrypt(&input)?.1 }];
            self.start = Some(input.clone());
        }
        let mut buffer = vec![0; case.buffer_len()];
        Self::fill(&case, &input, &mut buffer);
        self.run_as(case, &mut buffer, 1)?;
        let outputs = &buffer[case.output_start()..];
        let is_right = outputs.chunks(case.stride()).all(|output| output.starts_with(&expected));
        ensure!(is_right && self.tags[0] == tag, "{case} gave a wrong result");
        Ok(())
    }

    fn fill(case: &Case, input: &[u8], buffer: &mut [u8]) {
        for place in buffer.chunks_mut(case.stride()).take(case.batch) {
            place[..input.len()].copy_from_slice(input);
        }
    }

    /// What runs: a backend of `blockciphers`, or a peer's version.
    pub fn backend(&self) -> &str {
        &self.backend
    }

    /// How long the buffer for [`run`](Self::run) must be.
    pub fn buffer_len(&self) -> usize {
        self.case.buffer_len()
    }

    /// Prepares `buffer` for [`run`](Self::run). It is not part of the timed work.
    pub fn reset(&self, buffer: &mut [u8]) {
        if let (Some(start), true) = (&self.start, buffer.len() == self.buffer_len()) {
            Self::fill(&self.case, start, buffer);
        }
    }

    /// Makes `count` calls on `buffer`.
    pub fn run(&mut self, buffer: &mut [u8], count: u64) -> Result<()> {
        self.run_as(self.case, buffer, count)
    }

    fn run_as(&mut self, case: Case, buffer: &mut [u8], count: u64) -> Result<()> {
        // Foreign code is handed these bytes, and trusts their length.
        ensure!(
            buffer.len() == case.buffer_len(),
            "{case} needs a buffer of {} bytes",
            case.buffer_len()
        );
        let (inputs, outputs) = buffer.split_at_mut(case.output_start());
        let (input_len, output_len) = case.lengths();
        let mut succeeded = true;
        if self.takes_batches {
            succeeded = (self.calls)(
                Data { input: case.is_apart().then_some(inputs), output: outputs },
                &mut self.tags,
                count,
            );
        } else {
            let (passes, each) = if case.batch == 1 { (1, count) } else { (count, 1) };
            for pass in 0..passes {
                for start in (0..case.batch).map(|index| index * case.stride()) {
                    let input = case.is_apart().then(|| &inputs[start..][..input_len]);
                    let data = Data { input, output: &mut outputs[start..][..output_len] };
                    let mut swapped = [self.tags[1], self.tags[0]];
                    succeeded &= (self.calls)(
                        data,
                        if pass % 2 == 0 { &mut self.tags } else { &mut swapped },
                        each,
                    );
                }
            }
        }
        ensure!(succeeded, "a call to {} failed", self.backend);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use blockciphers::{Aes128, CipherInfo, Status};

    #[test]
    fn foreign_code_never_gets_lengths_that_it_would_misread() {
        static MISNAMED: CipherInfo = Aes128::info("aes-256", Status::Standard);
        let ecb = |cipher| Case::new(cipher, Mode::Ecb, Op::Encrypt, 32).by("openssl");
        assert!(Subject::new(ecb(&MISNAMED)).unwrap().is_none());
        let case = ecb(crate::record::case::cipher("aes-128"));
        assert!(Subject::new(Case { bytes: 24, ..case }).is_err());
        let mut subject = Subject::new(case.by(OURS)).unwrap().unwrap();
        assert!(subject.run(&mut [0; 24], 2).is_err() && subject.run(&mut [0; 32], 2).is_ok());
    }
}
