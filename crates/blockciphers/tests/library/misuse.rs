//! Mistakes that must not succeed in silence. Those that must not compile are doc tests.

use crate::info;
use blockciphers::describe::{Matrix, Rijndael, Shape};
use blockciphers::*;

enum FourBytes {}

impl Shape for FourBytes {
    type Block = [u8; 4];
    const ROWS: usize = 2;
    const COLUMNS: usize = 2;
    const SHIFTS: &[usize] = &[0, 1];
    const MATRIX: Matrix = Matrix::rotating_right(&[2, 3]);
}

type Tiny = Cipher<Rijndael<FourBytes, 4, 3>>;
static TINY: CipherInfo = Tiny::info("tiny", Status::Research);

#[test]
fn no_counter_repeats_its_keystream() {
    let cases = [(info("seed"), Mode::Ctr32), (&TINY, Mode::Ctr), (&TINY, Mode::CtrLe)];
    for (cipher, mode) in cases {
        let (key, len) = (vec![1; cipher.key_len()], cipher.block_len());
        let keyed = AnyMode::new(cipher, mode, Padding::None, &key, Backend::Auto).unwrap();
        let (mut stream, maximum) = (keyed.encryptor(&vec![9; len]).unwrap(), (len as u64) << 32);
        let too_long = Error::TooLong { maximum, actual: maximum + 1 };
        assert_eq!(stream.seek(maximum + 1), Err(too_long));
        stream.seek(maximum - 5).unwrap();
        let mut data = [7; 6];
        assert_eq!(stream.update_in_place(&mut data, 6).unwrap_err(), too_long);
        assert_eq!(data, [7; 6]);
        stream.update_in_place(&mut data, 5).unwrap();
        assert_eq!(stream.update_in_place(&mut data, 1).unwrap_err(), too_long);
    }
    let tiny = Tiny::new(&[1; 4]);
    assert!(Ctr::try_new(&tiny, &[0; 4]).is_err() && Ctr::little_endian(&tiny, &[0; 4]).is_err());
    assert!(Ctr32::new(&tiny, &[0; 4]).seek((4 << 32) + 1).is_err());
}

#[test]
fn a_failed_key_leaves_its_slot_empty() {
    let (mut slot, aes) = (None, info("aes-128"));
    for (mode, key) in [(Mode::Xts, &[1; 32][..]), (Mode::Gcm, &[1; 15])] {
        AnyMode::new_in(&mut slot, aes, Mode::Cbc, Padding::None, &[1; 16], Backend::Auto).unwrap();
        assert!(AnyMode::new_in(&mut slot, aes, mode, Padding::None, key, Backend::Auto).is_err());
        assert!(slot.is_none());
    }
}

#[test]
fn a_last_piece_that_does_not_fit_can_be_given_again() {
    let cbc =
        AnyMode::new(info("seed"), Mode::Cbc, Padding::Pkcs7, &[1; 16], Backend::Auto).unwrap();
    let (ciphertext, mut output) = (crate::encrypt(&cbc, &[2; 16], &[], &[7; 40]), [0; 40]);
    let mut stream = cbc.decryptor(&[2; 16]).unwrap();
    stream.update(&ciphertext[..9], &mut []).unwrap();
    let refusal = stream.finish_with(&ciphertext[9..], &mut output[..39]).unwrap_err();
    assert_eq!((refusal, output), (Error::BufferTooSmall { needed: 40, actual: 39 }, [0; 40]));
    assert_eq!(stream.finish_with(&ciphertext[9..], &mut output).unwrap(), [7; 40]);
}

#[test]
fn key_wrap_never_drops_part_of_an_iv() {
    let wrap = blockciphers::KeyWrap::new(blockciphers::Aes128::new(&[1; 16]));
    let wrap = wrap.with_iv(&[2; 8]).unwrap().padded();
    let refusal = Err(blockciphers::Error::IvLength { minimum: 4, maximum: 4, actual: 8 });
    let mut buffer = [3; 24];
    assert_eq!(wrap.wrap(&mut buffer, 16), refusal);
    assert_eq!(wrap.unwrap(&mut buffer), refusal);
    assert_eq!(buffer, [3; 24]);
}
