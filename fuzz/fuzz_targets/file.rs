//! The file readers, on changes to a genuine file: whole, with seeks, in ranges, and through C.
#![no_main]

use blockciphers_ffi as c;
use blockciphers_file::{Decryptor, HEADER_LEN, Secret, Unlocked};
use sha2::{Digest, Sha256};
use std::io::{Cursor, Read, Seek, SeekFrom};

const GENUINE: [&[u8]; 2] = [
    include_bytes!("../../crates/blockciphers-file/tests/fixtures/v1-aes-256.enc"),
    include_bytes!("../../crates/blockciphers-file/tests/fixtures/v1-seed.enc"),
];
const PASSWORD: &str = "pässword";
const MOST_KIB: u32 = 256;

/// A kind of call, and two numbers for it.
type Call = (u8, i16, u16);
/// A place in the file, and the bits to flip there.
type Change = (u16, u8);

libfuzzer_sys::fuzz_target!(|input: (bool, Option<u16>, Vec<Call>, Vec<Change>)| {
    let (which, len, calls, changes) = input;
    let (genuine, message) =
        (GENUINE[usize::from(which)], (0..1100).map(|i| (i % 251) as u8).collect::<Vec<_>>());
    let mut file = genuine.to_vec();
    for (position, mask) in changes {
        file[usize::from(position) % genuine.len()] ^= mask;
    }
    // The checksum is repaired, so that changes get past it.
    let checksum = Sha256::digest(&file[..112]);
    file[112..128].copy_from_slice(&checksum[..16]);
    file.resize(len.map_or(genuine.len(), |len| usize::from(len) % 4096), 0);

    let (token, is_genuine) = (&message[..64], file == genuine);
    let secret = Secret::password_and_token(PASSWORD, token).unwrap();
    let unlock =
        || Decryptor::new(Cursor::new(&file))?.within_memory_kib(MOST_KIB)?.unlock(&secret);
    let mut output = Vec::new();
    let result =
        unlock().and_then(|file| file.threads(std::num::NonZeroUsize::MIN).decrypt(&mut output));
    assert!(result.is_ok() == is_genuine && message.starts_with(&output));
    if let Ok(unlocked) = unlock() {
        let has_its_end =
            file.len() == genuine.len() && file.ends_with(&genuine[genuine.len() - 16..]);
        seek_and_read(unlocked, &calls, &message, is_genuine, has_its_end);
    }
    if let Ok(ranges) = unlock().map(|unlocked| unlocked.ranges(file.len() as u64)) {
        for &(_, start, len) in &calls {
            let start = usize::from(start.unsigned_abs()) % 1200;
            let end = start + usize::from(len) % 1200;
            let stored = ranges.stored(start as u64..end as u64);
            let mut stored = file[stored.start as usize..stored.end as usize].to_vec();
            match ranges.open(start as u64..end as u64, &mut stored) {
                Ok(part) => assert_eq!(part, &message[start.min(1100)..end.min(1100)]),
                Err(error) => assert!(!is_genuine, "{error}"),
            }
        }
    }
    let in_context = secret.clone().with_context(b"another");
    let header = Decryptor::from_header(&file).and_then(|file| file.within_memory_kib(MOST_KIB));
    assert!(header.and_then(|file| file.unlock(&in_context)).is_err());
    let (output, is_whole) = through_c(&file, token, &calls);
    assert!(message.starts_with(&output) && (!is_whole || is_genuine && output == message));
});

/// Whatever a read returns is the message's bytes at that place, and an end is the true one. A seek may pass over
/// damage, which it never reads.
fn seek_and_read(
    file: Unlocked<impl Read + Seek>,
    calls: &[Call],
    message: &[u8],
    is_genuine: bool,
    has_its_end: bool,
) {
    let (mut reader, mut expected) = (file.reader(), Cursor::new(message));
    for &(kind, offset, len) in calls {
        let target = match kind % 4 {
            0 => SeekFrom::Start(i64::from(offset) as u64),
            1 => SeekFrom::End(offset.into()),
            _ => SeekFrom::Current(i64::from(offset) * i64::from(kind % 2)),
        };
        match (reader.seek(target), expected.seek(target)) {
            (Ok(ours), theirs) => assert_eq!(ours, theirs.unwrap()),
            (Err(_), Err(_)) => continue,
            (Err(error), Ok(_)) => return assert!(!is_genuine, "{error}"),
        }
        let mut piece = vec![0; usize::from(len) % 2000 + 1];
        match reader.read(&mut piece) {
            Ok(0) => assert!(has_its_end && expected.position() >= message.len() as u64),
            Ok(len) => {
                let mut right = vec![0; len];
                expected.read_exact(&mut right).unwrap();
                assert_eq!(piece[..len], right);
            }
            Err(error) => assert!(!is_genuine, "{error}"),
        }
    }
}

/// Makes the calls in any order. Returns the output, and whether C said that it was whole.
fn through_c(bytes: &[u8], token: &[u8], calls: &[Call]) -> (Vec<u8>, bool) {
    let (header, mut input) = bytes.split_at(bytes.len().min(HEADER_LEN));
    let secret = c::FileSecret {
        password: PASSWORD.as_ptr(),
        password_len: PASSWORD.len(),
        token: token.as_ptr(),
        token_len: token.len(),
        is_key: false,
        context: std::ptr::null(),
        context_len: 0,
    };
    let (mut output, mut has_ended, mut is_whole) = (Vec::new(), false, false);
    // SAFETY: every pointer has its type or length behind it, and zeros are valid for these types.
    unsafe {
        let file = &mut std::mem::zeroed();
        c::blockciphers_file_inspect(header.as_ptr(), header.len(), &mut std::mem::zeroed());
        c::blockciphers_file_decryptor(file, &secret, header.as_ptr(), header.len(), MOST_KIB);
        for &(kind, _, len) in calls {
            let (len, mut done) = (usize::from(len) % 2000 + 1, 0);
            match kind % 16 {
                0..6 => {
                    c::blockciphers_file_put(file, input.as_ptr(), len.min(input.len()), &mut done);
                    input = &input[done..];
                }
                6..12 => {
                    let mut piece = vec![0; len];
                    let status = c::blockciphers_file_get(file, piece.as_mut_ptr(), len, &mut done);
                    output.extend(&piece[..done]);
                    is_whole |= has_ended && status == c::Status::Ok && done == 0;
                }
                12 | 13 if input.is_empty() => {
                    has_ended |= c::blockciphers_file_end(file) == c::Status::Ok
                }
                15 => c::blockciphers_file_close(file),
                _ => _ = c::blockciphers_file_measure(file, &mut std::mem::zeroed()),
            }
        }
        c::blockciphers_file_close(file);
    }
    (output, is_whole)
}
