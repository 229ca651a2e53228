//! What the ways of calling the library cost, each as its speed over a rival's in the same run.
//!
//! They matter most without LTO: `cargo bench --profile release --bench interfaces`.

use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, BlockSizeUser,
};
use aes::cipher::{
    InnerIvInit, KeyInit, StreamCipher,
    array::Array,
    consts::{U12, U16},
};
use aes_gcm::{AeadInOut, AesGcm, aead::Aead};
use blockciphers::{Aes128, Aes128Enc, Gcm};
use std::hint::black_box;
use std::time::Instant;

const NONCE: [u8; 12] = [2; 12];

/// Makes a number of calls.
type Calls<'a> = Box<dyn FnMut(&mut [u8], usize) + 'a>;

fn calls<'a, T>(mut call: impl FnMut(&mut [u8]) -> T + 'a) -> Calls<'a> {
    Box::new(move |data, count| {
        (0..count).for_each(|_| drop(black_box(call(black_box(&mut *data)))))
    })
}

fn median<const N: usize>(mut values: [f64; N]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[N / 2]
}

/// The median of many ratios of short samples, taken in turn.
fn speed_over(len: usize, ours: &mut Calls, theirs: &mut Calls) -> f64 {
    let (mut buffer, count) = (vec![0; len + 64], 2_000_000 / (len + 400));
    let start = buffer.as_ptr().align_offset(64);
    let mut time = |calls: &mut Calls| {
        let clock = Instant::now();
        calls(&mut buffer[start..][..len], count);
        clock.elapsed().as_secs_f64()
    };
    median([(); 101].map(|()| time(theirs) / time(ours)))
}

fn modes_over<C>() -> [(&'static str, Calls<'static>); 4]
where
    C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt + BlockSizeUser<BlockSize = U16> + 'static,
{
    let ([a, b, c], iv) = ([(); 3].map(|()| C::new(&Default::default())), Array::default());
    let gcm = AesGcm::<C, U12>::new(&Default::default());
    [
        (
            "cbc encryption",
            calls(move |data| {
                cbc::Encryptor::inner_iv_init(&a, black_box(&iv))
                    .encrypt_blocks(Array::slice_as_chunks_mut(data).0)
            }),
        ),
        (
            "cbc decryption",
            calls(move |data| {
                cbc::Decryptor::inner_iv_init(&b, black_box(&iv))
                    .decrypt_blocks(Array::slice_as_chunks_mut(data).0)
            }),
        ),
        (
            "ctr",
            calls(move |data| {
                ctr::Ctr128BE::from_core(ctr::CtrCore::inner_iv_init(&c, black_box(&iv)))
                    .apply_keystream(data)
            }),
        ),
        ("aes-gcm", calls(move |data| gcm.encrypt_inout_detached(&NONCE.into(), &[], data.into()))),
    ]
}

fn main() {
    use ring::aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
    // `cargo test` runs a benchmark too, without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let (gcm, header) = (Gcm::new(Aes128Enc::new(&[1; 16])), [3; 13]);
    let ring = LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &[1; 16]).expect("a key"));
    let mut seal = calls(|data| gcm.seal(black_box(&NONCE), &header, data));
    let mut rival = calls(|data| {
        ring.seal_in_place_separate_tag(
            Nonce::assume_unique_for_key(black_box(NONCE)),
            Aad::from(&header),
            data,
        )
    });
    // The lowest of one sweep is wherever the machine was busiest, so a length gets its middle of five.
    let mut sweeps: Vec<_> = (16..=2048).step_by(16).map(|len| ([0.0; 5], len)).collect();
    for sweep in 0..5 {
        for (ratios, len) in &mut sweeps {
            ratios[sweep] = speed_over(*len, &mut seal, &mut rival);
        }
    }
    let mut ratios: Vec<_> =
        sweeps.into_iter().map(|(ratios, len)| (median(ratios), len)).collect();
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!(
        "GCM over ring, 16 B to 2 KiB: median {:.2}, the lowest and their lengths {:.2?}",
        ratios[64].0,
        &ratios[..4]
    );

    let mut in_pieces = calls(|data| {
        let mut sealer = gcm.sealer(&NONCE)?;
        data.chunks_mut(4096).try_for_each(|piece| sealer.encrypt(piece)).map(|()| sealer.finish())
    });
    println!(
        "GCM in 4 KiB pieces over one call, 64 KiB: {:.2}",
        speed_over(64 << 10, &mut in_pieces, &mut seal)
    );
    let mut through_aead = calls(|data| gcm.encrypt(&NONCE.into(), &*data));
    let mut copy_and_seal = calls(|data| gcm.seal(&NONCE, &[], black_box(&mut data.to_vec())));
    println!(
        "Aead::encrypt over a copy and seal, 16 KiB: {:.2}",
        speed_over(16 << 10, &mut through_aead, &mut copy_and_seal)
    );

    for ((name, mut ours), (_, mut theirs)) in
        modes_over::<Aes128>().into_iter().zip(modes_over::<aes::Aes128>())
    {
        let [short, long] = [64, 16 << 10].map(|len| speed_over(len, &mut ours, &mut theirs));
        println!(
            "RustCrypto's {name} on ours over theirs: {short:.2} at 64 B, {long:.2} at 16 KiB"
        );
    }
}
