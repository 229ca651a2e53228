//! Encrypted files through the C functions. `cargo xtask test-c` also runs them against the command.
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "every pointer is to a live local"
)]

use blockciphers_ffi::*;
use std::ffi::CStr;
use std::mem::{MaybeUninit, zeroed};
use std::ptr::{null, null_mut};

fn counting(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

fn ok(status: Status) -> Result<(), Status> {
    if status == Status::Ok { Ok(()) } else { Err(status) }
}

/// Moves `step` bytes at a time, in and out.
fn pump(file: &mut File, mut input: &[u8], step: usize) -> Result<Vec<u8>, Status> {
    let (mut output, mut piece, mut len) = (Vec::new(), vec![0; step], 0);
    loop {
        unsafe {
            ok(blockciphers_file_put(file, input.as_ptr(), input.len().min(step), &mut len))?;
            input = &input[len..];
            if input.is_empty() {
                break;
            }
            ok(blockciphers_file_get(file, piece.as_mut_ptr(), step, &mut len))?;
        }
        output.extend(&piece[..len]);
    }
    ok(unsafe { blockciphers_file_end(file) })?;
    loop {
        ok(unsafe { blockciphers_file_get(file, piece.as_mut_ptr(), step, &mut len) })?;
        if len == 0 {
            return Ok(output);
        }
        output.extend(&piece[..len]);
    }
}

fn decrypt(
    bytes: &[u8],
    password: &str,
    max_memory_kib: u32,
    step: usize,
) -> Result<Vec<u8>, Status> {
    let (token, (header, rest)) = (counting(64), bytes.split_at(bytes.len().min(128)));
    let secret = FileSecret {
        password: password.as_ptr(),
        password_len: password.len(),
        token: token.as_ptr(),
        token_len: 64,
        ..unsafe { zeroed() }
    };
    let file = &mut unsafe { zeroed() };
    let started = unsafe {
        blockciphers_file_decryptor(file, &secret, header.as_ptr(), header.len(), max_memory_kib)
    };
    let result = ok(started).and_then(|()| pump(file, rest, step));
    unsafe { blockciphers_file_close(file) };
    result
}

fn fixture(cipher: &str) -> Vec<u8> {
    std::fs::read(format!("../blockciphers-file/tests/fixtures/v1-{cipher}.enc")).unwrap()
}

#[test]
fn the_stored_fixtures_open_in_any_steps_and_either_unicode_form() {
    for cipher in
        ["aes-256", "aes-128", "seed", "rijndael192-k192", "aes-k512", "aes512-k512", "bmc-aes-128"]
    {
        let (bytes, mut header) = (fixture(cipher), MaybeUninit::uninit());
        let header = unsafe {
            ok(blockciphers_file_inspect(bytes.as_ptr(), bytes.len(), header.as_mut_ptr()))
                .unwrap();
            header.assume_init()
        };
        assert_eq!(unsafe { CStr::from_ptr(header.cipher) }.to_str(), Ok(cipher));
        assert!(header.needs_password && header.needs_token);
        for (password, step) in [("pässword", 1), ("pa\u{308}ssword", 5000)] {
            assert_eq!(decrypt(&bytes, password, header.memory_kib, step), Ok(counting(1100)));
        }
        assert_eq!(
            decrypt(&bytes, "pässword", header.memory_kib - 1, 99),
            Err(Status::TooMuchMemory)
        );
    }
}

#[test]
fn a_wrong_secret_damage_and_a_cut_differ() {
    let (good, open) =
        (fixture("aes-256"), |bytes: &[u8], password| decrypt(bytes, password, u32::MAX, 99));
    assert_eq!(open(&good, "password"), Err(Status::WrongSecret));
    assert_eq!(open(&good, ""), Err(Status::BadSecret));
    for len in 8..good.len() {
        // Only where no segment could be is it certainly a cut.
        let is_certain = len < 128 || (len - 128) % 1040 < 16;
        let expected = if is_certain { Status::CutShort } else { Status::DamagedOrCutShort };
        assert_eq!(open(&good[..len], "pässword"), Err(expected), "{len}");
    }
    let mut damaged = good.clone();
    damaged[128 + 1050] ^= 1;
    assert_eq!(open(&damaged, "pässword"), Err(Status::DamagedOrCutShort));
    for position in [40, 128, 128 + 1039] {
        let mut damaged = good.clone();
        damaged[position] ^= 1;
        assert_eq!(open(&damaged, "pässword"), Err(Status::Damaged));
    }
}

#[test]
fn misuse_is_refused() {
    let (file, token, mut len) = (&mut unsafe { zeroed() }, counting(32), 0);
    let secret = FileSecret { token: token.as_ptr(), token_len: 32, ..unsafe { zeroed() } };
    unsafe {
        assert_eq!(blockciphers_file_end(file), Status::BadContext);
        assert_eq!(blockciphers_file_encryptor(file, null(), null(), false), Status::NullPointer);
        let broken = c"aes512-k128".as_ptr();
        assert_eq!(
            blockciphers_file_encryptor(file, &secret, broken, false),
            Status::InsecureCipher
        );
        assert_eq!(blockciphers_file_encryptor(file, &secret, broken, true), Status::Ok);
        assert_eq!(blockciphers_file_get(file, null_mut(), 0, &mut len), Status::BufferTooSmall);
        assert_eq!(
            blockciphers_file_get(file, (&raw mut *file).cast(), 8, &mut len),
            Status::Overlap
        );
        assert_eq!(pump(file, b"five!", 50).unwrap().len(), 128 + 5 + 32);
        assert_eq!(blockciphers_file_put(file, token.as_ptr(), 1, &mut len), Status::BadContext);
        let mut cost = zeroed();
        assert_eq!((blockciphers_file_measure(file, &mut cost), cost.bytes), (Status::Ok, 5));
        for _ in 0..2 {
            blockciphers_file_close(file);
        }
        assert_eq!(blockciphers_file_measure(file, &mut cost), Status::BadContext);
    }
}

#[test]
fn a_file_under_a_key_needs_its_context_and_can_seek() {
    let (key, message, file) = (counting(32), counting(2_500_000), &mut unsafe { zeroed() });
    let secret = |context: &'static str| FileSecret {
        token: key.as_ptr(),
        token_len: 32,
        is_key: true,
        context: context.as_ptr(),
        context_len: context.len(),
        ..unsafe { zeroed() }
    };
    let mut place = FilePlace { plaintext: 0, stored: 0 };
    unsafe {
        let short = FileSecret { token_len: 31, ..secret("") };
        assert_eq!(blockciphers_file_encryptor(file, &short, null(), false), Status::BadSecret);
        assert_eq!(blockciphers_file_encryptor(file, &secret("mine"), null(), false), Status::Ok);
        assert_eq!(blockciphers_file_seek(file, 0, 0, &mut place), Status::Unsupported);
        let stored = pump(file, &message, 1 << 16).unwrap();
        blockciphers_file_close(file);
        let open = |file, context| {
            blockciphers_file_decryptor(file, &secret(context), stored.as_ptr(), 128, 2048)
        };
        assert_eq!([open(file, "yours"), open(file, "mine")], [Status::WrongSecret, Status::Ok]);
        for offset in [2_400_000, 5, 1 << 20, u64::MAX] {
            assert_eq!(
                blockciphers_file_seek(file, offset, stored.len() as u64, &mut place),
                Status::Ok
            );
            assert_eq!(place.plaintext, offset.min(2_500_000));
            let rest = pump(file, &stored[place.stored as usize..], 1 << 16).unwrap();
            assert!(rest == message[place.plaintext as usize..]);
        }
        blockciphers_file_close(file);
    }
}
