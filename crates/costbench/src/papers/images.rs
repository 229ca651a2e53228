//! Generated stand-ins for the Rapid AES paper's images.

use crate::console::parse;
use crate::record::Picture;
use anyhow::Result;
use anyhow::{Context, ensure};
use blockciphers::{Aes128, Ctr, Ecb};
use std::path::{Path, PathBuf};

/// A padlock in flat colours, as RGB pixels.
fn padlock(width: usize, height: usize) -> Vec<u8> {
    let pixel = |index: usize| {
        let (x, y) =
            ((index % width) as f64 / width as f64 - 0.5, (index / width) as f64 / height as f64);
        let keyhole = x.hypot(y - 0.62) < 0.07 || (x.abs() < 0.03 && (0.62..0.8).contains(&y));
        let body = x.abs() < 0.32 && (0.44..0.92).contains(&y);
        let shackle = y < 0.44 && (0.15..0.24).contains(&x.hypot((y - 0.32).min(0.0)));
        match (body && !keyhole, keyhole || shackle) {
            (true, _) => [230, 159, 0],
            (_, true) => [40, 48, 60],
            _ => [245; 3],
        }
    };
    (0..width * height).flat_map(pixel).collect()
}

/// Fifty images from 339 to 1,826 KB, more of them small, which gives about the paper's mean.
pub fn generated() -> Vec<Vec<u8>> {
    let kilobytes = |index: i32| 339.0 + (1826.0 - 339.0) * (f64::from(index) / 49.0).powf(1.46);
    (0..50)
        .map(|index| padlock(512, (kilobytes(index) * 1024.0 / (512.0 * 3.0)) as usize))
        .collect()
}

pub fn encrypted_pictures() -> Result<Vec<Picture>> {
    const SIDE: usize = 256;
    let (cipher, image) = (Aes128::new(b"a key for a demo"), padlock(SIDE, SIDE));
    let (mut ecb, mut ctr) = (image.clone(), image.clone());
    Ecb::new(&cipher).encrypt(&mut ecb)?;
    Ctr::new(&cipher, &[0; 16]).apply_keystream(&mut ctr);
    let picture = |(caption, pixels): (&str, Vec<u8>)| {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, SIDE as u32, SIDE as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Default);
        encoder.write_header()?.write_image_data(&pixels)?;
        Ok(Picture { caption: caption.into(), png: data_encoding::BASE64.encode(&file) })
    };
    [("The image", image), ("ECB: equal blocks show through", ecb), ("CTR", ctr)]
        .into_iter()
        .map(picture)
        .collect()
}

/// A user's own images: the files in a folder and in its folders, without what systems and programs hide there.
pub fn list_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        entry.depth() == 0
            || !(name.starts_with('.')
                || ["thumbs.db", "desktop.ini", "__macosx"].contains(&&*name))
    };
    let read = || -> Result<_> {
        let (mut paths, mut total) = (Vec::new(), 0);
        folder.read_dir()?;
        for entry in
            walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible)
        {
            let path = entry?.into_path();
            if let Some(found) =
                path.metadata().ok().filter(|found| found.is_file() && found.len() > 0)
            {
                total += found.len();
                ensure!(total <= parse::MAX_SIZE as u64, "its files take more than 1 GiB");
                paths.push(path);
            }
        }
        ensure!(total > 0, "it has no files with anything in them");
        Ok(paths)
    };
    read().with_context(|| format!("cannot use the folder {}", folder.display()))
}
