//! Streams, batches, tag lengths and CMAC, through the C functions.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "every pointer is to a local")]

use blockciphers::{Aes128, AnyMode, Backend, Mode, Padding};
use blockciphers_ffi::*;
use std::ffi::CString;
use std::ptr::{null, null_mut};

const KEY: [u8; 16] = [9; 16];

fn keyed(mode: Mode, padding: Padding) -> (Box<Context>, AnyMode) {
    let [name, filler] = [mode.name(), padding.name()].map(|name| CString::new(name).unwrap());
    let mut context: Box<Context> = Box::new(unsafe { std::mem::zeroed() });
    let (cipher, key) = (c"aes-128".as_ptr(), KEY.as_ptr());
    let status = unsafe {
        blockciphers_init(&mut *context, cipher, name.as_ptr(), filler.as_ptr(), null(), key, 16)
    };
    assert_eq!(status, Status::Ok);
    (
        context,
        AnyMode::new("aes-128".parse().unwrap(), mode, padding, &KEY, Backend::Table).unwrap(),
    )
}

fn encrypt(mode: &AnyMode, iv: &[u8], aad: &[u8], message: &[u8]) -> Vec<u8> {
    mode.encrypt_into(iv, aad, message, &mut vec![0; message.len() + 16]).unwrap().to_vec()
}

fn message(len: usize) -> Vec<u8> {
    (0..len).map(|index| (index % 251) as u8).collect()
}

/// Each piece is in place, after a call with no room.
fn pump(stream: *mut Stream, data: &[u8], step: usize) -> Result<Vec<u8>, Status> {
    let (mut result, mut buffer, mut len) = (Vec::new(), [0; 256], 0);
    let start = buffer.as_mut_ptr();
    for piece in data.chunks(step) {
        unsafe {
            start.copy_from(piece.as_ptr(), piece.len());
            if blockciphers_stream_update(stream, start, piece.len(), start, 0, &mut len)
                != Status::Ok
            {
                assert_eq!(
                    blockciphers_stream_update(stream, start, piece.len(), start, len, &mut len),
                    Status::Ok
                );
            }
            result.extend(std::slice::from_raw_parts(start, len));
        }
    }
    let status = match unsafe { blockciphers_stream_finish(stream, null_mut(), 0, &mut len) } {
        Status::BufferTooSmall => unsafe {
            blockciphers_stream_finish(stream, start, len, &mut len)
        },
        other => other,
    };
    assert_eq!(unsafe { *stream.cast::<[u64; 512]>() }, [0; 512]);
    result.extend(&buffer[..len]);
    if status == Status::Ok { Ok(result) } else { Err(status) }
}

#[test]
fn pieces_give_what_one_call_gives() {
    let (iv, message, mut stream) = ([3; 16], message(203), unsafe { std::mem::zeroed() });
    let stream = &raw mut stream;
    for (mode, padding) in
        [(Mode::Cbc, Padding::Pkcs7), (Mode::CbcCts, Padding::None), (Mode::Gcm, Padding::None)]
    {
        let ((mut context, mut rust), aad) =
            (keyed(mode, padding), &iv[..if mode.has_tag() { 5 } else { 0 }]);
        let expected = rust.set_tag_len(12).map_or(Status::TagLength, |()| Status::Ok);
        assert_eq!(unsafe { blockciphers_set_tag_len(&mut *context, 12) }, expected);
        let mut sealed = encrypt(&rust, &iv, aad, &message);
        assert_eq!(unsafe { blockciphers_ciphertext_len(&*context, 203) }, sealed.len());
        let run = |start: unsafe extern "C" fn(_, _, _, _) -> _, data: &[u8], step| unsafe {
            assert_eq!(start(stream, &raw const *context, iv.as_ptr(), 16), Status::Ok);
            assert_eq!(blockciphers_stream_associate(stream, aad.as_ptr(), aad.len()), Status::Ok);
            pump(stream, data, step)
        };
        for step in [1, 15, 16, 100] {
            assert_eq!(run(blockciphers_encryptor, &message, step).as_ref(), Ok(&sealed));
            assert_eq!(
                run(blockciphers_unverified_decryptor, &sealed, step).as_ref(),
                Ok(&message)
            );
        }
        if mode.has_tag() {
            sealed[0] ^= 1;
            assert_eq!(
                run(blockciphers_unverified_decryptor, &sealed, 50),
                Err(Status::Authentication)
            );
            assert_eq!(
                unsafe { blockciphers_decryptor(stream, &*context, iv.as_ptr(), 16) },
                Status::Unsupported
            );
        }
    }
}

#[test]
fn a_stream_seeks_and_guards_itself() {
    let ((mut context, rust), iv, message) =
        (keyed(Mode::Ctr, Padding::None), [0xff; 16], message(90));
    let (mut stream, mut len): (Stream, _) = (unsafe { std::mem::zeroed() }, 0);
    let (stream, sealed) = (&raw mut stream, encrypt(&rust, &iv, &[], &message));
    unsafe {
        assert_eq!(blockciphers_stream_seek(stream, 1), Status::BadContext);
        assert_eq!(blockciphers_stream_seek((&raw mut *context).cast(), 1), Status::BadContext);
        assert_eq!(
            blockciphers_encryptor(null_mut(), &*context, iv.as_ptr(), 16),
            Status::NullPointer
        );
        assert_eq!(blockciphers_decryptor(stream, &*context, iv.as_ptr(), 16), Status::Ok);
        blockciphers_wipe(&mut *context);
        let mut other = [0; 16];
        for (input, output) in
            [(stream.cast(), other.as_mut_ptr()), (other.as_mut_ptr(), stream.cast())]
        {
            assert_eq!(
                blockciphers_stream_update(stream, input, 16, output, 16, &mut len),
                Status::Overlap
            );
        }
        assert_eq!(blockciphers_stream_seek(stream, 37), Status::Ok);
    }
    assert_eq!(pump(stream, &sealed[37..], 9).unwrap(), message[37..]);
}

#[test]
fn a_batch_gives_each_message_its_own_ciphertext() {
    let (context, rust) = keyed(Mode::Cbc, Padding::Pkcs7);
    let lengths: Vec<usize> = (0..300).map(|index| index * 7 % 50).collect();
    let (ivs, input) = (message(16 * 300), message(lengths.iter().sum()));
    let mut rest = &input[..];
    let each = |(iv, &len)| encrypt(&rust, iv, &[], rest.split_off(..len).unwrap());
    let expected: Vec<u8> = ivs.chunks(16).zip(&lengths).flat_map(each).collect();
    let batch = |context: &Context, ivs: &[u8], lengths: &[usize], in_place: bool, room: usize| {
        let (mut output, mut len) = (if in_place { input.clone() } else { Vec::new() }, 0);
        output.resize(expected.len() + 99, 0);
        let (before, to) = (output.clone(), output.as_mut_ptr());
        let from = if in_place { to } else { input.as_ptr() };
        let status = unsafe {
            blockciphers_encrypt_batch(
                context,
                ivs.as_ptr(),
                ivs.len(),
                lengths.as_ptr(),
                lengths.len(),
                from,
                input.len(),
                to,
                room,
                &mut len,
            )
        };
        assert_eq!(
            output,
            if status == Status::Ok { [&expected[..], &[0; 99]].concat() } else { before }
        );
        (status, len)
    };
    let (needed, ample) = (expected.len(), expected.len() + 99);
    for in_place in [false, true] {
        assert_eq!(batch(&context, &ivs, &lengths, in_place, ample), (Status::Ok, needed));
        assert_eq!(
            batch(&context, &ivs, &lengths, in_place, needed - 1),
            (Status::BufferTooSmall, needed)
        );
        assert_eq!(batch(&context, &ivs[1..], &lengths, in_place, ample).0, Status::IvLength);
        assert_eq!(
            batch(&context, &ivs[32..], &lengths[2..], in_place, ample).0,
            Status::DataLength
        );
        assert_eq!(
            batch(&context, &ivs[..32], &[usize::MAX, 9], in_place, ample).0,
            Status::DataLength
        );
        assert_eq!(
            batch(&keyed(Mode::Cbc, Padding::None).0, &ivs, &lengths, in_place, ample).0,
            Status::DataLength
        );
        assert_eq!(
            batch(&keyed(Mode::Ctr, Padding::None).0, &ivs, &lengths, in_place, ample).0,
            Status::Unsupported
        );
    }
}

#[test]
fn cmac_matches_rust_and_checks_every_byte() {
    let (message, mut tag) = (message(40), [0; 16]);
    let expected = blockciphers::Cmac::new(Aes128::new(&KEY)).update(&message).finish();
    let mut cmac: Cmac = unsafe { std::mem::zeroed() };
    let cmac = &raw mut cmac;
    unsafe {
        let init = |name: &std::ffi::CStr| {
            blockciphers_cmac_init(cmac, name.as_ptr(), null(), KEY.as_ptr(), 16)
        };
        assert_eq!(
            [init(c"rijndael256-k128"), init(c"aes-128")],
            [Status::Unsupported, Status::Ok]
        );
        let update = || blockciphers_cmac_update(cmac, message.as_ptr(), 40);
        // A refused length ends its message, so none of that is left in the next one.
        for len in [3, 17] {
            assert_eq!(update(), Status::Ok);
            assert_eq!(blockciphers_cmac_finish(cmac, tag.as_mut_ptr(), len), Status::TagLength);
            assert_eq!(blockciphers_cmac_set_tag_len(cmac, len), Status::TagLength);
        }
        update();
        assert_eq!(blockciphers_cmac_finish(cmac, tag.as_mut_ptr(), 8), Status::Ok);
        assert_eq!(tag[..], [&expected[..8], &[0; 8]].concat());
        for (len, status) in [(4, Status::TagLength), (16, Status::Ok)] {
            update();
            assert_eq!(blockciphers_cmac_verify(cmac, expected.as_ptr(), len), status);
        }
        for (len, status) in [(8, Status::Ok), (9, Status::Authentication)] {
            assert_eq!(blockciphers_cmac_set_tag_len(cmac, len), Status::Ok);
            update();
            assert_eq!(blockciphers_cmac_verify(cmac, tag.as_ptr(), len), status);
        }
        blockciphers_cmac_wipe(cmac);
        assert_eq!(update(), Status::BadContext);
        blockciphers_erase(tag.as_mut_ptr().cast(), 7);
    }
    assert_eq!(tag[..8], [0, 0, 0, 0, 0, 0, 0, expected[7]]);
}
