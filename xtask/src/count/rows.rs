//! What is counted, and the most that each case may take.

use Limit::*;

#[derive(Clone, Copy)]
pub enum Limit {
    /// Over the best peer.
    Ratio(f64),
    PerByte(f64),
    PerCall(f64),
    /// Shown, and not judged.
    Any,
}

/// A job at the lengths that are shown, and at those between them that are only checked.
pub struct Row {
    pub cipher: &'static str,
    pub job: &'static str,
    pub shown: &'static [usize],
    /// Our backend, if it is not the CPU's best.
    pub backend: Option<&'static str>,
    /// Modelled cycles on aarch64 with AES. Then instructions: there, on its NEON, and on armv7's two.
    pub limits: [Limit; 5],
}

const fn row(
    cipher: &'static str,
    job: &'static str,
    shown: &'static [usize],
    limits: [Limit; 5],
) -> Row {
    Row { cipher, job, shown, backend: None, limits }
}

/// Where there are AES instructions on aarch64, cycles decide.
const fn aes(cycles: f64, armv7: f64, armv7_neon: f64) -> [Limit; 5] {
    [Ratio(cycles), Any, Ratio(1.0), Ratio(armv7), Ratio(armv7_neon)]
}

/// At 128 bytes, NEON is level with the best peer.
const SHORT_GCM: [Limit; 5] = [Ratio(1.0), Any, Ratio(1.01), Ratio(1.0), Ratio(1.1)];

const fn per_byte([a, b, c, d]: [f64; 4]) -> [Limit; 5] {
    [Any, PerByte(a), PerByte(b), PerByte(c), PerByte(d)]
}

const fn key(aarch64_neon: f64, armv7_neon: f64) -> [Limit; 5] {
    [Any, Any, PerCall(aarch64_neon), Any, PerCall(armv7_neon)]
}

const SHORT: &[usize] = &[64, 1024, 4080];
const LONG: &[usize] = &[4096, 16384];

pub const ROWS: &[Row] = &[
    row("aes-128", "ctr", &[256, 4096, 16384], aes(1.05, 1.05, 1.11)),
    row("aes-256", "ctr", &[256, 4096, 16384], aes(1.05, 1.05, 1.11)),
    row("aes-128", "cbc decrypt", &[256, 4096], aes(1.05, 1.1, 1.17)),
    row("aes-256", "cbc decrypt", &[256, 4096], aes(1.05, 1.1, 1.17)),
    row("aes-128", "xts", &[4096], aes(1.0, 1.05, 1.1)),
    row("aes-256", "xts", &[4096], aes(1.0, 1.05, 1.1)),
    row("aes-256", "xts decrypt", &[4096], aes(1.0, 1.05, 1.11)),
    row("aes-128", "gcm", SHORT, SHORT_GCM),
    row("aes-128", "gcm", LONG, aes(1.0, 1.0, 1.1)),
    row("aes-128", "gcm decrypt", SHORT, aes(1.05, 1.0, 1.1)),
    row("aes-128", "gcm decrypt", LONG, aes(1.0, 1.0, 1.1)),
    row("aes-256", "gcm", SHORT, SHORT_GCM),
    row("aes-256", "gcm", LONG, aes(1.0, 1.0, 1.1)),
    row("aes-256", "gcm decrypt", SHORT, aes(1.05, 1.0, 1.1)),
    row("aes-256", "gcm decrypt", LONG, aes(1.0, 1.0, 1.1)),
    row("aes-128", "cbc", &[256, 4096], aes(1.03, 1.05, 1.0)),
    row("aes-256", "cbc", &[256, 4096], aes(1.03, 1.05, 1.0)),
    row(
        "aes-128",
        "ccm",
        &[4096],
        [Ratio(1.0), PerByte(4.0), PerByte(40.7), PerByte(5.8), PerByte(61.0)],
    ),
    row("aes-128", "ctr key", &[0], key(820.0, 1500.0)),
    row("aes-128", "ecb key", &[0], key(1800.0, 3600.0)),
    row("seed", "cbc decrypt", &[4096], per_byte([28.0, 42.0, 48.0, 71.0])),
    row(
        "seed",
        "cbc",
        &[4096],
        [PerByte(92.0), PerByte(112.0), PerByte(163.0), PerByte(140.0), PerByte(196.0)],
    ),
    Row { backend: Some("table"), ..row("seed", "cbc", &[4096], per_byte([56.0; 4])) },
    row("seed", "cbc batch", &[32 * 512], per_byte([28.0, 42.0, 48.0, 71.0])),
    row("aes-256", "hctr2", &[32], [PerCall(600.0), Any, Any, Any, Any]),
    row("aes-256", "hctr2", &[4096], per_byte([4.2, 42.0, 5.2, 50.0])),
    row(
        "aes-256",
        "adiantum",
        &[4096],
        [PerByte(5.6), Any, PerByte(7.7), PerByte(7.0), PerByte(7.2)],
    ),
    row("rijndael192-k192", "ecb", &[4608], per_byte([8.0, 38.0, 12.0, 98.0])),
    row("rijndael256-k256", "ecb", &[4096], per_byte([6.4, 31.0, 9.4, 83.0])),
    row("bmc-aes-128", "ecb", &[4096], per_byte([4.4, 18.5, 5.6, 22.5])),
    row("bmc256-k256", "ecb", &[4096], per_byte([9.8, 29.5, 14.2, 54.0])),
    row("aes512-k512", "ecb", &[4096], per_byte([6.3, 24.0, 11.3, 60.0])),
];

/// Whole calls in a build for size, with the most cycles that they may take with AES, and instructions without.
/// Each is about the cost at level 3, over 0.9.
pub const FOR_SIZE: [(&str, [f64; 2]); 11] = [
    ("aes-128:gcm:64", [471.0, 3_090.0]),
    ("aes-128:gcm:1280", [2_960.0, 33_800.0]),
    ("aes-128:gcm decrypt:16384", [34_600.0, 409_000.0]),
    ("aes-128:ctr:64", [262.0, 1_860.0]),
    ("aes-128:ctr:4096", [5_140.0, 70_800.0]),
    ("aes-128:cbc decrypt:64", [204.0, 1_990.0]),
    ("aes-128:cbc decrypt:4096", [4_530.0, 79_700.0]),
    ("aes-128:xts:4096", [6_020.0, 72_600.0]),
    ("seed:cbc decrypt:4096", [126_000.0, 166_000.0]),
    ("aes-256:adiantum:4096", [25_400.0, 27_300.0]),
    ("aes-256:hctr2:4096", [15_200.0, 165_000.0]),
];

impl Row {
    pub fn name(&self) -> String {
        let backend = self.backend.map_or(String::new(), |backend| format!(" on {backend}"));
        format!("{} {}{backend}", self.cipher, self.job)
    }

    /// Every block count up to 1 KiB, ragged ends, and a spread beyond.
    pub fn lengths(&self) -> Vec<usize> {
        let between =
            (16..1024).step_by(16).chain((77..1024).step_by(61)).chain((1088..16384).step_by(1007));
        let range = self.shown[0] + 1..self.shown[self.shown.len() - 1];
        let fits = |len: &usize| {
            range.contains(len) && (len.is_multiple_of(16) || !self.job.starts_with("cbc"))
        };
        self.shown.iter().copied().chain(between.filter(fits)).collect()
    }

    pub fn peers(&self) -> &'static [&'static str] {
        match (self.cipher, self.job.split(' ').next()) {
            _ if self.job.ends_with("key") => &[],
            ("aes-128" | "aes-256", Some("gcm")) => &["openssl", "libgcrypt", "ring"],
            ("aes-128" | "aes-256" | "seed", Some("ctr" | "cbc" | "xts" | "ccm")) => {
                &["openssl", "libgcrypt"]
            }
            _ => &[],
        }
    }
}
