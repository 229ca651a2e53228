//! The `Write` and the `Read`, on good files and on every kind of bad one.

use blockciphers_file::{Decryptor, Encryptor, Error, Reader, Secret, Settings};
use std::cell::Cell;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::rc::Rc;

const HEADER: usize = 128;
const SEGMENT: usize = 1024;
const STRIDE: usize = SEGMENT + 16;
const KEY: [u8; 32] = [7; 32];

fn message(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

fn encryptor(cipher: &str) -> Encryptor {
    let mut settings = Settings::default();
    (settings.cipher, settings.segment_len) = (cipher.parse().unwrap(), SEGMENT as u32);
    Encryptor::new(&Secret::key(&KEY), &settings).unwrap()
}

fn file(len: usize) -> Vec<u8> {
    let mut file = Vec::new();
    encryptor("aes-256").encrypt(&message(len)[..], &mut file).unwrap();
    file
}

fn reader<R: Read>(input: R) -> Reader<R> {
    Decryptor::new(input).unwrap().unlock(&Secret::key(&KEY)).unwrap().reader()
}

fn rest(reader: &mut impl Read) -> (Vec<u8>, io::Result<usize>) {
    let mut bytes = Vec::new();
    let result = reader.read_to_end(&mut bytes);
    (bytes, result)
}

/// Counts the bytes that pass, fails when told to, and is not `Send`.
struct Watched<T> {
    inner: T,
    count: Rc<Cell<usize>>,
    fails: Rc<Cell<bool>>,
}

fn watched<T>(inner: T) -> (Watched<T>, Rc<Cell<usize>>, Rc<Cell<bool>>) {
    let (count, fails) = (Rc::<Cell<_>>::default(), Rc::<Cell<_>>::default());
    (Watched { inner, count: count.clone(), fails: fails.clone() }, count, fails)
}

impl<T> Watched<T> {
    fn pass(&mut self, work: impl FnOnce(&mut T) -> io::Result<usize>) -> io::Result<usize> {
        if self.fails.get() && self.count.get().is_multiple_of(700) {
            self.fails.set(false);
            return Err(ErrorKind::WouldBlock.into());
        }
        work(&mut self.inner).inspect(|len| self.count.set(self.count.get() + len))
    }

    fn step(&self, len: usize) -> usize {
        len.min(700 - self.count.get() % 700)
    }
}

impl<T: Read> Read for Watched<T> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let len = self.step(bytes.len());
        self.pass(|inner| inner.read(&mut bytes[..len]))
    }
}

impl<T: Write> Write for Watched<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.step(bytes.len());
        self.pass(|inner| inner.write(&bytes[..len]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl<T: Seek> Seek for Watched<T> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.inner.seek(target)
    }
}

#[test]
fn streams_and_whole_files_are_one_format() {
    for cipher in ["aes-256", "seed"] {
        for len in [0, 1, SEGMENT - 1, SEGMENT, SEGMENT + 1, 3 * SEGMENT, 5000] {
            let mut writer = encryptor(cipher).writer(watched(Vec::new()).0).unwrap();
            for piece in message(len).chunks(333) {
                writer.write_all(piece).and_then(|()| writer.flush()).unwrap();
            }
            let (written, mut decrypted) = (writer.finish().unwrap().inner, Vec::new());
            let as_token = Secret::token(&KEY).unwrap();
            Decryptor::new(&written[..])
                .unwrap()
                .unlock(&as_token)
                .unwrap()
                .decrypt(&mut decrypted)
                .unwrap();
            assert_eq!(decrypted, message(len));
            let (read, result) = rest(&mut reader(watched(&written[..]).0));
            assert!(read == message(len) && result.is_ok());
        }
    }
}

#[test]
fn a_key_takes_the_cheapest_derivation() {
    let file = file(5);
    let settings = *Decryptor::new(&file[..]).unwrap().settings();
    assert_eq!((settings.memory_kib, settings.passes, settings.lanes), (8, 1, 1));
}

#[test]
fn an_unfinished_writer_leaves_a_file_that_does_not_open() {
    for len in [0, 5, SEGMENT, 2 * SEGMENT + 5] {
        let mut written = Vec::new();
        let mut writer = encryptor("aes-256").writer(&mut written).unwrap();
        writer.write_all(&message(len)).and_then(|()| writer.flush()).unwrap();
        drop(writer);
        let error = rest(&mut reader(&written[..])).1.unwrap_err();
        assert!(matches!(error.downcast(), Ok(Error::Truncated)), "{len}");
    }
}

#[test]
fn a_writer_that_failed_never_seals_again() {
    let (output, count, fails) = watched(Vec::new());
    let mut writer = encryptor("aes-256").writer(output).unwrap();
    fails.set(true);
    assert_eq!(writer.write_all(&message(3000)).unwrap_err().kind(), ErrorKind::WouldBlock);
    assert!(writer.write(b"more").is_err() && writer.finish().is_err());
    assert_eq!(count.get(), 700);
}

#[test]
fn a_reader_goes_on_after_its_input_failed() {
    let file = file(3000);
    let (input, _, fails) = watched(&file[..]);
    let mut reader = reader(input);
    fails.set(true);
    assert_eq!(rest(&mut reader).1.unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(rest(&mut reader).0, message(3000));
}

#[test]
fn seeking_agrees_with_a_cursor_and_reads_at_most_two_segments() {
    for len in [0, 700, 4 * SEGMENT, 4 * SEGMENT + 700] {
        // The file does not start its input.
        let mut inner = Cursor::new([&[9; 50][..], &file(len)].concat());
        inner.set_position(50);
        let (input, count, _) = watched(inner);
        let (mut reader, mut expected) = (reader(input), Cursor::new(message(len)));
        let distances = [0, 1, -1, 1024, -1024, 2500, -700, 9000, -4096, i64::MIN, i64::MAX];
        for distance in distances.into_iter().chain(distances.into_iter().rev()) {
            for target in [
                SeekFrom::Current(distance),
                SeekFrom::Start(distance as u64),
                SeekFrom::End(distance),
            ] {
                count.set(0);
                assert_eq!(reader.seek(target).ok(), expected.seek(target).ok(), "{target:?}");
                let [mut ours, mut theirs] = [[0; 1]; 2];
                assert_eq!(reader.read(&mut ours).unwrap(), expected.read(&mut theirs).unwrap());
                assert!(ours == theirs && count.get() <= 2 * STRIDE, "{target:?} of {len}");
            }
        }
    }
}

#[test]
fn a_cut_file_is_an_error_and_never_an_end() {
    let (file, message) = (file(3 * SEGMENT + 40), message(3 * SEGMENT + 40));
    for len in (HEADER..file.len()).filter(|len| (len - HEADER + 20) % STRIDE < 80) {
        for start in [0, 1500, 3 * SEGMENT + 40, 1 << 30] {
            let mut reader = reader(Cursor::new(&file[..len]));
            assert_eq!(reader.seek(SeekFrom::End(0)).unwrap_err().kind(), ErrorKind::InvalidData);
            reader.seek(SeekFrom::Start(start as u64)).unwrap();
            let (read, result) = rest(&mut reader);
            assert!(result.is_err() && reader.read(&mut [0]).is_err(), "{len} bytes from {start}");
            assert!(message[start.min(message.len())..].starts_with(&read));
        }
    }
}

#[test]
fn a_file_that_grows_during_a_seek_gives_no_false_length() {
    /// Its end is reported as it was when the file had one segment.
    struct Growing(Cursor<Vec<u8>>);
    impl Read for Growing {
        fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
            self.0.read(bytes)
        }
    }
    impl Seek for Growing {
        fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
            let old_end = SeekFrom::Start((HEADER + STRIDE) as u64);
            self.0.seek(if matches!(target, SeekFrom::End(_)) { old_end } else { target })
        }
    }
    let error = reader(Growing(Cursor::new(file(3 * SEGMENT)))).seek(SeekFrom::End(0)).unwrap_err();
    assert!(error.to_string().contains("grew"));
}

#[test]
fn a_damaged_segment_gives_nothing_and_spoils_no_other() {
    let (mut file, message) = (file(3 * SEGMENT), message(3 * SEGMENT));
    file[HEADER + STRIDE + 5] ^= 1;
    let mut reader = reader(Cursor::new(file));
    let (read, result) = rest(&mut reader);
    assert_eq!(read, message[..SEGMENT]);
    assert!(matches!(result.unwrap_err().downcast(), Ok(Error::DamagedSegment(1))));
    reader.seek(SeekFrom::Current(SEGMENT as i64)).unwrap();
    assert_eq!(rest(&mut reader).0, message[2 * SEGMENT..]);
}

#[test]
fn a_seek_that_failed_at_any_step_can_be_tried_again() {
    /// Times out in so many seeks from the given one on.
    struct Flaky(Cursor<Vec<u8>>, std::ops::Range<i32>);
    impl Read for Flaky {
        fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
            self.0.read(bytes)
        }
    }
    impl Seek for Flaky {
        fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
            let fails = self.1.contains(&0);
            self.1 = self.1.start - 1..self.1.end - 1;
            if fails { Err(ErrorKind::TimedOut.into()) } else { self.0.seek(target) }
        }
    }
    for (target, at) in [(SeekFrom::Start(2500), 2500), (SeekFrom::End(-900), 4100)] {
        for failures in (0..6).flat_map(|first| [first..first + 1, first..first + 3]) {
            let mut reader = reader(Flaky(Cursor::new(file(5000)), failures.clone()));
            reader.read_exact(&mut [0; 10]).unwrap();
            assert_eq!((0..4).find_map(|_| reader.seek(target).ok()), Some(at), "{failures:?}");
            let (read, result) = rest(&mut reader);
            assert!(read == message(5000)[at as usize..] && result.is_ok(), "{failures:?}");
        }
    }
}

#[test]
fn nothing_is_read_from_a_pipe_after_damage() {
    /// A pipe whose writer has stalled would never return from this.
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("it waited for more input")
        }
    }
    let (secret, mut file) = (Secret::key(&KEY), Vec::new());
    let encryptor = Encryptor::new(&secret, &Settings::default()).unwrap();
    encryptor.encrypt(&message(3 << 20)[..], &mut file).unwrap();
    file.truncate(HEADER + 2 * ((1 << 20) + 16));
    file[3 << 19] ^= 1;
    let empty: Box<dyn Read + Send> = Box::new(Stalled);
    let pipe = file.chunks(1 << 16).rfold(empty, |rest, piece| Box::new(piece.chain(rest)));
    let unlocked = Decryptor::new(pipe).unwrap().unlock(&secret).unwrap();
    let result = unlocked.threads(4.try_into().unwrap()).decrypt(io::sink());
    assert!(matches!(result, Err(Error::DamagedSegment(1))));
}
