//! Encrypts a run of disk sectors with XTS and reads one back; then the same with Adiantum.

use blockciphers::{Adiantum, Aes256, Error, Xts};

const SECTOR_LEN: usize = 4096;

fn main() -> Result<(), Error> {
    // Real keys are random.
    let key: [u8; 64] = std::array::from_fn(|i| i as u8);
    let mut disk = vec![b'x'; 8 * SECTOR_LEN];

    let xts = Xts::<Aes256>::from_key(&key)?;
    xts.encrypt_sectors(1000, SECTOR_LEN, &mut disk)?;
    let sector = &mut disk[3 * SECTOR_LEN..][..SECTOR_LEN];
    xts.decrypt_sector(1003, sector)?;
    assert_eq!(sector, [b'x'; SECTOR_LEN]);

    // Faster than XTS on a CPU without AES instructions.
    let (adiantum, mut tweak) = (Adiantum::new(&[9; 32]), [0; 32]);
    tweak[..8].copy_from_slice(&1003_u64.to_le_bytes());
    adiantum.encrypt(&tweak, sector)?;
    adiantum.decrypt(&tweak, sector)?;
    assert_eq!(sector, [b'x'; SECTOR_LEN]);
    println!("Sector 1003 came back both times");
    Ok(())
}
