//! Every backend against `reference`, whatever the length, address or split.

use crate::{encrypt, fitted, info, noise, on_every_backend, seeded};
use blockciphers::{AnyCipher, Backend, Cbc, Cfb, CipherInfo, Ctr, Ecb, Mode, Ofb, Padding, Xts};
use proptest::prelude::*;
use proptest::sample::select;

/// One cipher for each set of kernels.
pub const FAMILIES: [&str; 8] = [
    "aes-128",
    "seed",
    "rijndael192-k128",
    "rijndael256-k256",
    "aes512-k128",
    "bmc-aes-128",
    "bmc192-k192",
    "bmc256-k128",
];

/// Every count up to past the vector batches, and either side of the bitsliced and scratch sizes.
fn block_counts() -> impl Iterator<Item = usize> {
    (0..=50).chain([64, 128, 256, 320].into_iter().flat_map(|n| n - 1..=n + 1))
}

pub fn at_lengths(cipher: &'static CipherInfo, mode: Mode, lengths: impl Iterator<Item = usize>) {
    let all = on_every_backend(cipher, mode, Padding::None, &noise(1, mode.key_len(cipher)));
    // These spend a block or more on every byte, and have no batch that longer data would reach.
    let longest = if matches!(mode, Mode::Cfb8 | Mode::Ofb8 | Mode::Kw | Mode::Kwp) {
        300
    } else {
        usize::MAX
    };
    for len in lengths.map(|len| fitted(mode, cipher, len % longest)) {
        let (iv, message) = (noise(len as u64, mode.iv_len(cipher)), noise(2, len));
        let associated_data = noise(3, if mode.has_tag() { len % 300 } else { 0 });
        let expected = encrypt(&all[0], &iv, &associated_data, &message);
        for keyed in &all {
            let case = || format!("{} {mode} on {}, {len} bytes", cipher.name(), keyed.backend());
            // The guards on both sides also move the data through every alignment.
            let guard = vec![0xa5; 1 + len / cipher.block_len() % 32];
            let mut buffer = [&guard[..], &message, &expected[len..], &guard].concat();
            let data = &mut buffer[guard.len()..][..expected.len()];
            assert!(
                keyed.encrypt(&iv, &associated_data, data, len).unwrap() == expected,
                "{}",
                case()
            );
            assert!(keyed.decrypt(&iv, &associated_data, data).unwrap() == message, "{}", case());
            assert!(buffer.starts_with(&guard) && buffer.ends_with(&guard), "{}", case());

            buffer.fill(0xa5);
            let output = &mut buffer[guard.len()..][..expected.len()];
            let ciphertext = keyed.encrypt_into(&iv, &associated_data, &message, output).unwrap();
            assert!(ciphertext == expected, "{}, apart", case());
            let room = if mode == Mode::Kwp { len.next_multiple_of(8) } else { len };
            let plaintext =
                keyed.decrypt_into(&iv, &associated_data, &expected, &mut output[..room]);
            assert!(plaintext.unwrap() == message, "{}, apart", case());
            assert!(buffer.starts_with(&guard) && buffer.ends_with(&guard), "{}, apart", case());
        }
    }
}

#[test]
fn blocks_around_every_batch_size() {
    for cipher in FAMILIES.map(info) {
        at_lengths(cipher, Mode::Ecb, block_counts().map(|count| count * cipher.block_len()));
    }
}

#[test]
fn modes_around_every_batch_size() {
    for cipher in ["aes-128", "aes-256", "bmc192-k128"].map(info) {
        for &mode in Mode::ALL.iter().filter(|mode| mode.check_cipher(cipher).is_ok()) {
            let ragged = |count| if mode.takes_padding() { 0 } else { count * 7 % 3 * (count % 8) };
            let lengths = block_counts().map(|count| count * cipher.block_len() + ragged(count));
            at_lengths(cipher, mode, lengths);
        }
    }
}

/// The fused kernel starts later on some CPUs, and the ends share a reduction only if they fit.
#[test]
fn gcm_at_every_block_count() {
    at_lengths(info("aes-128"), Mode::Gcm, (51..=100).map(|count| 16 * count + count % 3));
}

#[test]
fn every_cipher_in_every_mode() {
    for cipher in CipherInfo::all() {
        for &mode in Mode::ALL.iter().filter(|mode| mode.check_cipher(cipher).is_ok()) {
            let serial = matches!(mode, Mode::Cbc | Mode::Cfb | Mode::Ofb);
            at_lengths(
                cipher,
                mode,
                [(if serial { 19 } else { 83 }) * cipher.block_len()].into_iter(),
            );
        }
    }
}

#[test]
fn a_counter_carries_at_every_position_of_a_batch() {
    for cipher in ["aes-128", "rijndael192-k128"].map(info) {
        let (key, len) = (noise(4, 16), cipher.block_len());
        let reference = AnyCipher::new(cipher, &key, Backend::Table).unwrap();
        let all = on_every_backend(cipher, Mode::Ctr, Padding::None, &key);
        for (ones, distance) in
            [1, 2, 4, 8, len].into_iter().flat_map(|n| (0..36).map(move |d| (n, d)))
        {
            let mut counter = [vec![0x2b_u8; len - ones], vec![0xff; ones]].concat();
            counter[len - 1] -= distance;
            let start = counter.clone();
            let mut expected = Vec::new();
            for _ in 0..37 {
                expected.extend(&counter);
                for byte in counter.iter_mut().rev() {
                    *byte = byte.wrapping_add(1);
                    if *byte != 0 {
                        break;
                    }
                }
            }
            Ecb::new(&reference).encrypt(&mut expected).unwrap();
            for keyed in &all[1..] {
                assert!(
                    encrypt(keyed, &start, &[], &vec![0; expected.len()]) == expected,
                    "{keyed:?} {start:x?}"
                );
            }
        }
    }
}

#[test]
fn a_carry_between_calls_and_a_distant_seek_reach_the_right_counter() {
    let cipher = blockciphers::Aes128::new(&[1; 16]);
    let stream = |counter: u128| Ctr::new(&cipher, &counter.to_be_bytes());
    let next_block = |mut stream: Ctr<_>| {
        let mut block = [0; 16];
        stream.apply_keystream(&mut block);
        block
    };
    let (mut carried, mut distant) = (stream((1 << 32) - 3), stream(7));
    carried.apply_keystream(&mut [0; 3 * 16]);
    assert_eq!(next_block(carried), next_block(stream(1 << 32)));
    distant.seek(u64::MAX - 15);
    assert_eq!(next_block(distant), next_block(stream((1 << 60) + 6)));
}

#[test]
fn many_sectors_equal_one_at_a_time() {
    let xts = Xts::<blockciphers::Aes128>::from_key(&noise(5, 32)).unwrap();
    for sector_len in [16, 37, 512] {
        let message = noise(6, 19 * sector_len);
        let (mut together, mut apart) = (message.clone(), message.clone());
        let first = u128::from(u64::MAX) - 3;
        xts.encrypt_sectors(first, sector_len, &mut together).unwrap();
        for (number, sector) in (first..).zip(apart.chunks_mut(sector_len)) {
            xts.encrypt_sector(number, sector).unwrap();
        }
        assert_eq!(together, apart);
        xts.decrypt_sectors(first, sector_len, &mut together).unwrap();
        assert_eq!(together, message);
    }
}

fn in_pieces(data: &[u8], pieces: &[usize], mut apply: impl FnMut(&mut [u8])) -> Vec<u8> {
    let mut data = data.to_vec();
    let mut rest = &mut data[..];
    for &len in pieces {
        let (piece, after) = rest.split_at_mut(len);
        apply(piece);
        rest = after;
    }
    data
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_split_gives_the_same_stream(
        cipher in select(FAMILIES.map(info).to_vec()),
        mode in select(vec![Mode::Cbc, Mode::Cfb, Mode::Ofb, Mode::Ctr]),
        mut pieces in prop::collection::vec(prop_oneof![0..20_usize, 0..400_usize], 0..8),
        seed: u64,
    ) {
        if mode == Mode::Cbc {
            pieces.iter_mut().for_each(|len| *len -= *len % cipher.block_len());
        }
        let (key, iv) = (noise(seed, cipher.key_len()), noise(!seed, cipher.block_len()));
        let message = noise(seed / 2, pieces.iter().sum());
        let expected = encrypt(&on_every_backend(cipher, mode, Padding::None, &key)[0], &iv, &[], &message);
        for backend in cipher.backends() {
            let cipher = AnyCipher::new(cipher, &key, backend).unwrap();
            for (encrypting, input, output) in [(true, &message, &expected), (false, &expected, &message)] {
                let (mut cbc, mut cfb) = (Cbc::try_new(&cipher, &iv)?, Cfb::try_new(&cipher, &iv)?);
                let (mut uncbc, mut uncfb) = (Cbc::try_new(&cipher, &iv)?, Cfb::try_new(&cipher, &iv)?);
                let (mut ofb, mut ctr) = (Ofb::try_new(&cipher, &iv)?, Ctr::try_new(&cipher, &iv)?);
                let result = in_pieces(input, &pieces, |piece| match (mode, encrypting) {
                    (Mode::Cbc, true) => cbc.encrypt(piece).unwrap(),
                    (Mode::Cbc, false) => uncbc.decrypt(piece).unwrap(),
                    (Mode::Cfb, true) => cfb.encrypt(piece),
                    (Mode::Cfb, false) => uncfb.decrypt(piece),
                    (Mode::Ofb, _) => ofb.apply_keystream(piece),
                    _ => ctr.apply_keystream(piece),
                });
                prop_assert_eq!(&result, output, "{}", backend);
            }
        }
    }

    #[test]
    fn any_message_at_any_length(
        cipher in select(CipherInfo::all().iter().collect::<Vec<_>>()),
        len in 0..1500_usize,
    ) {
        at_lengths(cipher, Mode::Ctr, [len].into_iter());
    }

    #[test]
    fn seeking_equals_reading_up_to_there(
        cipher in select(FAMILIES.map(info).to_vec()),
        offsets in prop::collection::vec(0..900_usize, 1..4),
        last_counter_bytes: u8,
    ) {
        let counter = vec![last_counter_bytes | 0xf8; cipher.block_len()];
        let cipher = AnyCipher::new(cipher, &noise(7, cipher.key_len()), Backend::Auto)?;
        let (mut stream, mut whole) = (Ctr::try_new(&cipher, &counter)?, [0; 1000]);
        stream.apply_keystream(&mut whole);
        for offset in offsets {
            let mut part = [0; 100];
            stream.seek(offset as u64);
            stream.apply_keystream(&mut part);
            prop_assert_eq!(&part, &whole[offset..][..100]);
        }
    }
}
