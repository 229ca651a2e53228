//! Encrypts 16 KiB a given number of times, for `cargo xtask count-arm` to count its instructions.

use anyhow::{Context, Result, bail};
use blockciphers::{AnyMode, Backend, CipherInfo, Mode, Padding};
use std::hint::black_box;

const LEN: usize = 16 << 10;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [runner, cipher, mode, calls] = &arguments[..] else {
        bail!("usage: count RUNNER CIPHER MODE CALLS")
    };
    let (calls, mut buffer) = (calls.parse()?, vec![0; LEN + 16]);
    let mut repeat =
        |call: &dyn Fn(&mut [u8])| (0..calls).for_each(|_: u32| call(black_box(&mut buffer)));
    match (runner.as_str(), cipher.as_str(), mode.as_str()) {
        ("rustcrypto", "aes-128", "ecb" | "ctr") => {
            use aes::cipher::{
                BlockCipherEncrypt, InnerIvInit, KeyInit, StreamCipher, array::Array,
            };
            let cipher = aes::Aes128::new(black_box(&[1; 16].into()));
            repeat(&|data| match mode.as_str() {
                "ecb" => cipher.encrypt_blocks(Array::slice_as_chunks_mut(&mut data[..LEN]).0),
                _ => ctr::Ctr128BE::from_core(ctr::CtrCore::inner_iv_init(
                    &cipher,
                    black_box(&[2; 16].into()),
                ))
                .apply_keystream(&mut data[..LEN]),
            });
        }
        ("kisaseed", "seed", "ecb") => {
            use cipher04::{BlockEncrypt, KeyInit, inout::InOutBuf};
            let cipher = kisaseed::SEED::new(black_box(&[1; 16].into()));
            repeat(&|data| {
                cipher.encrypt_blocks_inout(InOutBuf::from(&mut data[..LEN]).into_chunks().0)
            });
        }
        _ => {
            let (cipher, mode) =
                CipherInfo::from_name(cipher).zip(Mode::from_name(mode)).context("no such case")?;
            let (key, iv) =
                ((0..mode.key_len(cipher) as u8).collect::<Vec<_>>(), vec![2; mode.iv_len(cipher)]);
            let keyed = AnyMode::new(
                cipher,
                mode,
                Padding::None,
                &key,
                Backend::from_name(runner).context("no such backend")?,
            )?;
            repeat(&|data| assert!(keyed.encrypt(&iv, &[], data, LEN).is_ok()));
        }
    }
    Ok(())
}
