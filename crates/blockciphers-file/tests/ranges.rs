//! Contexts, and segments that open by themselves.

use blockciphers_file::{Decryptor, Encryptor, Error, Ranges, Secret, Settings};
use std::ops::Range;

fn secret(context: &[u8]) -> Secret {
    Secret::key(&[7; 32]).with_context(context)
}

fn file(cipher: &str, context: &[u8], message: &[u8]) -> Vec<u8> {
    let (mut settings, mut file) = (Settings::default(), Vec::new());
    (settings.cipher, settings.segment_len) = (cipher.parse().unwrap(), 1024);
    Encryptor::new(&secret(context), &settings).unwrap().encrypt(message, &mut file).unwrap();
    file
}

fn ranges(file: &[u8], context: &[u8]) -> Result<Ranges, Error> {
    Ok(Decryptor::from_header(file)?.unlock(&secret(context))?.ranges(file.len() as u64))
}

fn read(ranges: &Ranges, file: &[u8], range: Range<u64>) -> Result<Vec<u8>, Error> {
    let Range { start, end } = ranges.stored(range.clone());
    ranges.open(range, &mut file[start as usize..end as usize].to_vec()).map(<[u8]>::to_vec)
}

#[test]
fn a_file_opens_only_under_its_context() {
    use sha2::{Digest, Sha256};
    let long = [b'x'; 100];
    let contexts: [&[u8]; 7] =
        [b"", b"\0", b"a", &long[..31], &long[..32], &long, &Sha256::digest(long)];
    for made in contexts {
        let file = file("aes-256", made, b"text");
        for tried in contexts {
            assert_eq!(matches!(ranges(&file, tried), Err(Error::WrongKey)), made != tried);
        }
    }
}

#[test]
fn every_range_gives_its_own_bytes() {
    let offsets = [0, 1, 1023, 1024, 1025, 2048, 2999, 3000, 3072, 9999, u64::MAX];
    for (cipher, len) in [("aes-256", 0), ("aes-256", 2048), ("aes-256", 3000), ("seed", 3000)] {
        let message: Vec<_> = (0..len).map(|i| (i % 251) as u8).collect();
        let file = file(cipher, b"", &message);
        let (ranges, within) =
            (ranges(&file, b"").unwrap(), |offset: u64| offset.min(len) as usize);
        assert_eq!(ranges.plaintext_len(), len);
        for (start, end) in offsets.into_iter().flat_map(|start| offsets.map(|end| (start, end))) {
            let expected = &message[within(start)..within(end.max(start))];
            assert_eq!(
                read(&ranges, &file, start..end).unwrap(),
                expected,
                "{start}..{end} of {len}"
            );
        }
    }
}

#[test]
fn threads_share_one_unlocked_file() {
    let message: Vec<_> = (0..9000).map(|i| (i % 251) as u8).collect();
    let file = &file("aes-256", b"", &message);
    let ranges = &ranges(file, b"").unwrap();
    std::thread::scope(|scope| {
        for (start, expected) in (0..).step_by(1500).zip(message.chunks(1500)) {
            scope.spawn(move || {
                assert_eq!(read(ranges, file, start..start + 1500).unwrap(), expected)
            });
        }
    });
}

#[test]
fn a_cut_file_never_shows_an_end() {
    let whole = file("aes-256", b"", &[5; 3072]);
    for len in 128..whole.len() {
        let (file, ranges) = (&whole[..len], ranges(&whole[..len], b"").unwrap());
        let end = ranges.plaintext_len();
        for range in [0..end, end..end + 1, 0..u64::MAX] {
            assert!(read(&ranges, file, range).is_err(), "cut at {len}");
        }
    }
}

#[test]
fn a_segment_opens_only_in_its_place_and_whole() {
    let file = file("aes-256", b"", &[5; 3000]);
    let (ranges, second) = (ranges(&file, b"").unwrap(), &file[128 + 1040..][..1040]);
    assert_eq!(ranges.stored(1024..2048), 128 + 1040..128 + 2080);
    assert!(matches!(ranges.open(0..9, &mut second.to_vec()), Err(Error::DamagedSegment(0))));
    assert!(matches!(
        ranges.open(1024..1030, &mut second[..99].to_vec()),
        Err(Error::OutOfRange { .. })
    ));
}

#[test]
fn debug_shows_no_plaintext() {
    let file = file("aes-256", b"", &[77; 9]);
    let mut reader =
        Decryptor::new(std::io::Cursor::new(file)).unwrap().unlock(&secret(b"")).unwrap().reader();
    assert_eq!(std::io::BufRead::fill_buf(&mut reader).unwrap(), [77; 9]);
    assert!(!format!("{reader:?}").contains("77, 77, 77, 77, 77"));
}
