//! Reads parts of an encrypted file on several threads, as one would from an object store.

use anyhow::{Result, ensure};
use blockciphers::Aes256;
use blockciphers_file::{Decryptor, Encryptor, HEADER_LEN, Secret, Settings};
use std::ops::Range;

fn main() -> Result<()> {
    let secret = Secret::key(&*Aes256::generate_key()?).with_context(b"user 7/video 12");
    let video: Vec<u8> = (0..5_000_000).map(|i| (i % 251) as u8).collect();
    let mut object = Vec::new();
    Encryptor::new(&secret, &Settings::default())?.encrypt(&video[..], &mut object)?;

    // This stands for a request with a Range header.
    let fetch = |range: Range<u64>| object[range.start as usize..range.end as usize].to_vec();

    let header = fetch(0..HEADER_LEN as u64);
    let ranges = Decryptor::from_header(&header)?.unlock(&secret)?.ranges(object.len() as u64);
    let read = |wanted: Range<u64>| {
        let mut stored = fetch(ranges.stored(wanted.clone()));
        let part = ranges.open(wanted.clone(), &mut stored)?;
        ensure!(part == &video[wanted.start as usize..wanted.end as usize]);
        println!("read {wanted:?}");
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads = [0..100, 2_000_000..2_200_000, 4_999_000..5_000_000]
            .map(|wanted| scope.spawn(|| read(wanted)));
        threads.into_iter().try_for_each(|thread| thread.join().expect("a reader panicked"))
    })
}
