//! The C interface, the Java classes' native half, and the file crate. Swift calls the first.
#![allow(unsafe_code)]

use crate::Findings;
use blockciphers::{Backend, CipherInfo, Mode};
use blockciphers_ffi::*;
use blockciphers_file::{Decryptor, Encryptor, Secret, Settings};
use std::ffi::CString;
use std::num::NonZeroUsize;
use std::ptr::null;

const C_LIMIT: usize = 18 << 10;

pub fn c(
    findings: &mut Findings,
    cipher: &CipherInfo,
    mode: Mode,
    backend: Backend,
    key: &[u8],
    data: &mut [u8],
) {
    let name = format!("{cipher} {mode} on {backend}");
    let names =
        [cipher.name(), mode.name(), backend.name()].map(|name| CString::new(name).unwrap());
    let ([cipher_name, mode_name, backend], iv) =
        (names.each_ref().map(|name| name.as_ptr()), vec![1; mode.iv_len(cipher)]);
    let (mut context, mut stream, mut cmac) =
        (Box::<Context>::new_uninit(), Box::<Stream>::new_uninit(), Box::<Cmac>::new_uninit());
    let (context, stream, cmac) = (context.as_mut_ptr(), stream.as_mut_ptr(), cmac.as_mut_ptr());
    let (room, data, len) = (data.len(), data.as_mut_ptr(), crate::message_len(cipher, mode));
    // SAFETY: every pointer is null or valid for its length, and the three objects start with an init.
    findings.check("C", &name, key, C_LIMIT, || unsafe {
        let ok = |status| assert_eq!(status, Status::Ok);
        let (iv, iv_len, written) = (iv.as_ptr(), iv.len(), &mut 0);
        ok(blockciphers_init(
            context,
            cipher_name,
            mode_name,
            null(),
            backend,
            key.as_ptr(),
            key.len(),
        ));
        ok(blockciphers_encrypt(context, iv, iv_len, null(), 0, data, len, data, room, written));
        ok(blockciphers_decrypt(
            context,
            iv,
            iv_len,
            null(),
            0,
            data,
            *written,
            data,
            room,
            written,
        ));
        if blockciphers_encryptor(stream, context, iv, iv_len) == Status::Ok {
            ok(blockciphers_stream_update(stream, data, len, data, room, written));
            ok(blockciphers_stream_finish(stream, data, room, written));
        }
        if mode == Mode::Ccm {
            ok(blockciphers_cmac_init(cmac, cipher_name, backend, key.as_ptr(), key.len()));
            ok(blockciphers_cmac_update(cmac, data, len));
            blockciphers_cmac_wipe(cmac);
        }
        blockciphers_wipe(context);
    });
}

// SAFETY: this is its signature in `jni/mod.rs`, with null for every Java object.
unsafe extern "system" {
    fn Java_blockciphers_Native_run(
        env: usize,
        class: usize,
        owner: usize,
        session: i64,
        operation: i32,
        recipe: i32,
        header: usize,
        header_at: i64,
        key_len: i32,
        iv_len: i32,
        header_len: i32,
        input: usize,
        input_at: i64,
        input_len: i32,
        is_shared: bool,
        output: usize,
        output_at: i64,
        room: i32,
    ) -> i32;
    fn Java_blockciphers_Native_allocate(env: usize, class: usize) -> i64;
    fn Java_blockciphers_Native_wipe(env: usize, class: usize, owner: usize, session: i64);
    fn Java_blockciphers_Native_release(env: usize, class: usize, session: i64);
}

/// With addresses in place of arrays, as for direct buffers, the native methods need no JVM.
pub fn java(
    findings: &mut Findings,
    cipher: &CipherInfo,
    mode: Mode,
    backend: Backend,
    key: &[u8],
    data: &mut [u8],
) {
    let [encrypt, find_recipe, init] = [0, 2, 3];
    let address = |bytes: &[u8]| bytes.as_ptr().expose_provenance() as i64;
    let (header, name) =
        ([key, &vec![1; mode.iv_len(cipher)]].concat(), format!("{cipher} {mode} on {backend}"));
    let (output, room) = (data.as_mut_ptr().expose_provenance() as i64, data.len() as i32);
    let run = |session, operation, recipe, (input, len): (i64, usize)| {
        let [key_len, header_len] = [key.len() as i32, header.len() as i32];
        // SAFETY: the ranges are live, and the session is zero or allocated.
        let result = unsafe {
            Java_blockciphers_Native_run(
                0,
                0,
                0,
                session,
                operation,
                recipe,
                0,
                address(&header),
                key_len,
                header_len - key_len,
                header_len,
                0,
                input,
                len as i32,
                false,
                0,
                output,
                room,
            )
        };
        assert!(result >= 0, "{name}: status {result}");
        result
    };
    let names = format!("{cipher}\0{mode}\0none\0{backend}");
    let recipe = run(0, find_recipe, 0, (address(names.as_bytes()), names.len()));
    let message = (output, crate::message_len(cipher, mode));
    findings.check("Java, a whole message", &name, key, 21 << 10, || {
        _ = run(0, encrypt, recipe, message)
    });
    // SAFETY: the session is allocated until it is released.
    unsafe {
        let session = Java_blockciphers_Native_allocate(0, 0);
        findings.check("Java, a session", &name, key, C_LIMIT, || {
            run(session, init, recipe, message);
            run(session, encrypt, 0, message);
            Java_blockciphers_Native_wipe(0, 0, 0, session);
        });
        Java_blockciphers_Native_release(0, 0, session);
    }
}

pub fn file(findings: &mut Findings, cipher: &'static CipherInfo, token: &[u8]) {
    let (secret, mut settings, mut file) =
        (Secret::token(token).unwrap(), Settings::default(), Vec::new());
    (settings.cipher, settings.memory_kib, settings.passes, settings.lanes) = (cipher, 8, 1, 1);
    let encrypted = crate::own_stack::run(|| {
        let encryptor = Encryptor::new(&secret, &settings).unwrap().threads(NonZeroUsize::MIN);
        encryptor.encrypt(&[7; 3000][..], &mut file).unwrap();
    });
    let decrypted = crate::own_stack::run(|| {
        let unlocked = Decryptor::new(&file[..]).unwrap().unlock(&secret).unwrap();
        unlocked.threads(NonZeroUsize::MIN).decrypt(std::io::sink()).unwrap();
    });
    let secrets = [token, &keys_of(&file, token, cipher.key_len())].concat();
    for aftermath in [encrypted, decrypted] {
        findings.record("The file crate", cipher.name(), &aftermath, &secrets, 48 << 10);
    }
}

/// The master key and those derived from it, as the format specifies, also as HMAC pads them.
fn keys_of(file: &[u8], token: &[u8], key_len: usize) -> Vec<u8> {
    use argon2::{Algorithm, Argon2, Block, Params, Version};
    let (params, mut keys) = (Params::new(8, 1, 1, None).unwrap(), vec![0; 32]);
    let argon2 =
        Argon2::new_with_secret(token, Algorithm::Argon2id, Version::V0x13, params).unwrap();
    argon2
        .hash_password_into_with_memory(&[], &file[48..80], &mut keys, [Block::new(); 8])
        .unwrap();
    let (extracted, hkdf) = hkdf::Hkdf::<sha2::Sha256>::extract(Some(&file[..80]), &keys);
    keys.extend(extracted);
    for (purpose, len) in [("header", 32), ("mac", 32), ("cipher", key_len)] {
        let mut key = vec![0; len];
        hkdf.expand(purpose.as_bytes(), &mut key).unwrap();
        keys.extend(key);
    }
    [0, 0x36, 0x5c].iter().flat_map(|pad| keys.iter().map(move |byte| byte ^ pad)).collect()
}
