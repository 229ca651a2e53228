//! The C functions, on buffers that are null or lie anywhere in one allocation.
#![no_main]

use blockciphers::{CipherInfo, Mode, Padding};
use blockciphers_ffi::*;
use std::ffi::CString;

libfuzzer_sys::fuzz_target!(|input: ([u8; 3], u8, [Option<u8>; 5], [u8; 5])| {
    let ([cipher, mode, padding], job, offsets, lengths) = input;
    let [cipher, mode, padding] = [
        CipherInfo::all()[usize::from(cipher) % 26].name(),
        Mode::ALL[usize::from(mode) % Mode::ALL.len()].name(),
        Padding::ALL[usize::from(padding) % Padding::ALL.len()].name(),
    ]
    .map(|name| CString::new(name).unwrap());
    let before: Vec<u8> = (0..2048).map(|i| (i % 251) as u8).collect();
    let mut memory = before.clone();
    let (start, offsets) =
        (memory.as_mut_ptr(), offsets.map(|offset| offset.map(|offset| 7 * usize::from(offset))));
    let [key, iv, aad, input, output] = offsets
        .map(|offset| offset.map_or(std::ptr::null_mut(), |offset| start.wrapping_add(offset)));
    let ([key_len, iv_len, aad_len, input_len, capacity], mut len) = (lengths.map(usize::from), 0);
    let call = if job % 2 == 0 { blockciphers_encrypt } else { blockciphers_decrypt };
    // SAFETY: every pointer is null, or has its length in bytes behind it.
    let status = unsafe {
        let mut context: Context = std::mem::zeroed();
        blockciphers_init(
            &mut context,
            cipher.as_ptr(),
            mode.as_ptr(),
            padding.as_ptr(),
            std::ptr::null(),
            key,
            key_len,
        );
        let mut stream: Stream = std::mem::zeroed();
        let start =
            if job % 2 == 0 { blockciphers_encryptor } else { blockciphers_unverified_decryptor };
        let lengths = [aad_len, input_len.wrapping_sub(aad_len)];
        match job / 2 % 3 {
            0 => call(
                &context, iv, iv_len, aad, aad_len, input, input_len, output, capacity, &mut len,
            ),
            1 => blockciphers_encrypt_batch(
                &context,
                iv,
                iv_len,
                lengths.as_ptr(),
                2,
                input,
                input_len,
                output,
                capacity,
                &mut len,
            ),
            _ => {
                start(&mut stream, &context, iv, iv_len);
                blockciphers_stream_associate(&mut stream, aad, aad_len);
                for piece_len in [aad_len.min(input_len), input_len] {
                    blockciphers_stream_update(
                        &mut stream,
                        input,
                        piece_len,
                        output,
                        capacity,
                        &mut len,
                    );
                }
                blockciphers_stream_finish(&mut stream, output, capacity, &mut len)
            }
        }
    };
    assert!(status != Status::Ok || len <= capacity);
    let writable = offsets[4].map_or(0..0, |offset| offset..offset + capacity);
    assert!((0..before.len()).all(|i| writable.contains(&i) || memory[i] == before[i]));
});
