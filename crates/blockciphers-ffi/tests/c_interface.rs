//! The C functions, called as a careless C program would.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "every pointer is to a local")]

use blockciphers::{AnyMode, Backend, CipherInfo, Mode, Padding};
use blockciphers_ffi::*;
use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

fn context() -> Box<Context> {
    Box::new(unsafe { std::mem::zeroed() })
}

fn init(context: &mut Context, names: [&str; 4], key: &[u8]) -> Status {
    let [a, b, c, d] = names.map(|name| CString::new(name).unwrap());
    unsafe {
        blockciphers_init(
            context,
            a.as_ptr(),
            b.as_ptr(),
            c.as_ptr(),
            d.as_ptr(),
            key.as_ptr(),
            key.len(),
        )
    }
}

fn encrypt(
    context: *const Context,
    iv: &[u8],
    input: (*const u8, usize),
    output: (*mut u8, usize),
) -> (Status, usize) {
    let mut len = 99;
    let status = unsafe {
        blockciphers_encrypt(
            context,
            iv.as_ptr(),
            iv.len(),
            null(),
            0,
            input.0,
            input.1,
            output.0,
            output.1,
            &mut len,
        )
    };
    (status, len)
}

#[test]
fn every_cipher_mode_and_backend_matches_rust() {
    let (bytes, mut context): ([u8; 256], _) =
        (std::array::from_fn(|i| (i + i / 128) as u8), context());
    for (cipher, &mode) in
        CipherInfo::all().iter().flat_map(|c| Mode::ALL.iter().map(move |m| (c, m)))
    {
        let (key, iv) = (&bytes[..mode.key_len(cipher)], &bytes[..mode.iv_len(cipher)]);
        let Ok(keyed) = AnyMode::new(cipher, mode, Padding::None, key, Backend::Table) else {
            continue;
        };
        let mut expected = bytes;
        let expected = keyed.encrypt(iv, &[], &mut expected, 192).unwrap();
        for backend in cipher.backends() {
            assert_eq!(
                init(&mut context, [cipher.name(), mode.name(), "none", backend.name()], key),
                Status::Ok
            );
            assert_eq!(
                unsafe { CStr::from_ptr(blockciphers_backend(&*context)) }.to_str(),
                Ok(backend.name())
            );
            let mut output = [0; 256];
            let (status, mut len) =
                encrypt(&*context, iv, (bytes.as_ptr(), 192), (output.as_mut_ptr(), 256));
            assert_eq!((status, &output[..len]), (Status::Ok, &*expected));
            let data = output.as_mut_ptr();
            let status = unsafe {
                blockciphers_decrypt(
                    &*context,
                    iv.as_ptr(),
                    iv.len(),
                    null(),
                    0,
                    data,
                    len,
                    data,
                    len,
                    &mut len,
                )
            };
            assert_eq!((status, &output[..len]), (Status::Ok, &bytes[..192]));
        }
    }
}

#[test]
fn bad_buffers_are_errors() {
    let (mut context, iv, mut memory) = (context(), [0; 16], [7; 64]);
    assert_eq!(init(&mut context, ["SEED", "cbc", "pkcs7", "auto"], &[0; 16]), Status::Ok);
    let start = memory.as_mut_ptr();
    let at = |offset| start.wrapping_add(offset);
    assert_eq!(encrypt(null(), &iv, (at(0), 16), (at(32), 32)).0, Status::NullPointer);
    assert_eq!(encrypt(&*context, &iv, (null(), 16), (at(32), 32)).0, Status::NullPointer);
    assert_eq!(encrypt(&*context, &iv, (at(0), usize::MAX), (at(32), 32)).0, Status::DataLength);
    assert_eq!(encrypt(&*context, &iv, (at(0), 16), (at(15), 32)).0, Status::Overlap);
    assert_eq!(
        encrypt(&*context, &iv, (at(0), 16), ((&raw mut *context).cast(), 32)).0,
        Status::Overlap
    );
    assert_eq!(encrypt(&*context, &iv, (at(0), 16), (null_mut(), 0)), (Status::BufferTooSmall, 32));
    assert_eq!(encrypt(&*context, &iv[1..], (at(0), 16), (at(16), 32)), (Status::IvLength, 0));
    assert_eq!(memory[..48], [[7; 16], [0; 16], [0; 16]].concat());
    assert_eq!(encrypt(&*context, &iv, (null(), 0), (memory.as_mut_ptr(), 16)), (Status::Ok, 16));
}

#[test]
fn a_context_is_dead_once_wiped_moved_or_refused() {
    let (mut context, good) = (context(), ["aes-128", "ecb", "none", "auto"]);
    let is_live = |context: &Context| {
        encrypt(context, &[], (null(), 0), (null_mut(), 0)).0 != Status::BadContext
    };
    assert!(!is_live(&context));
    let refusals = [
        Status::UnknownCipher,
        Status::UnknownMode,
        Status::UnknownPadding,
        Status::UnknownBackend,
    ];
    for (position, expected) in refusals.into_iter().enumerate() {
        assert_eq!(init(&mut context, good, &[1; 16]), Status::Ok);
        assert!(is_live(&context) && !is_live(&unsafe { std::ptr::read(&*context) }));
        let mut names = good;
        names[position] = "unheard-of";
        assert_eq!(init(&mut context, names, &[1; 16]), expected);
        assert!(!is_live(&context));
    }
    assert_eq!(init(&mut context, good, &[1; 16]), Status::Ok);
    for context in [&raw mut *context, &raw mut *context, null_mut()] {
        unsafe { blockciphers_wipe(context) };
    }
    assert_eq!(unsafe { std::mem::transmute::<Context, [u64; 768]>(*context) }, [0; 768]);
    let message = |status| unsafe { CStr::from_ptr(blockciphers_message(status)) };
    assert_eq!(
        [message(Status::Overlap as _), message(-1)],
        [c"two buffers overlap", c"unknown status"]
    );
}

#[test]
fn decryption_needs_room_only_for_the_plaintext() {
    for (mode, padding, iv) in [("gcm", "none", &[1; 12][..]), ("cbc", "pkcs7", &[1; 16])] {
        let (mut context, mut sealed, mut output) = (context(), [0; 64], [9; 20]);
        assert_eq!(init(&mut context, ["seed", mode, padding, "auto"], &[2; 16]), Status::Ok);
        let (_, len) = encrypt(&*context, iv, ([7; 20].as_ptr(), 20), (sealed.as_mut_ptr(), 64));
        for (room, status, left) in [(19, Status::BufferTooSmall, 9), (20, Status::Ok, 7)] {
            let (input, start, mut written) = (sealed.as_ptr(), output.as_mut_ptr(), 0);
            let result = unsafe {
                blockciphers_decrypt(
                    &*context,
                    iv.as_ptr(),
                    iv.len(),
                    null(),
                    0,
                    input,
                    len,
                    start,
                    room,
                    &mut written,
                )
            };
            assert_eq!((result, written, output), (status, 20, [left; 20]), "{mode}");
        }
    }
}
