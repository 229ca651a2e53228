//! BMC-AES for Android storage encryption.

use super::verdict::Test;
use super::{Findings, Kind, Options, Paper, Results, add_analyses, both_ways, times, value};
use crate::document::{Chart, Document, Table};
use crate::measure::footprint::table_bytes;
use crate::measure::plan::Experiment;
use crate::measure::subjects::plain::{BINARY, LOG_TABLES, XTIME};
use crate::record::case::{Case, Op, cipher};
use crate::record::{Machine, Record};
use blockciphers::{Backend, Mode};

pub const PAPER: Paper = Paper {
    name: "bmc",
    title: "BMC-AES for Android storage encryption",
    citation: "A paper in Arabic, whose title and authors our copy has lost.",
    says: "AES with a binary MixColumns matrix and two more rounds is faster than AES, above all to decrypt, and so suits Android.",
    kind: "bytewise",
    is_about_technique: false,
    remark: "Encryption is set against decryption in ECB, which treats both alike. The paper has no figure for its last claim.",
    plan,
    complete: |record| add_analyses(record, &["aes-128", "bmc-aes-128"]),
    headline,
    summary,
    report,
    judge,
    judge_together: |_, _| Vec::new(),
};

const KEY_BITS: [usize; 3] = [128, 192, 256];
const OPS: [Op; 2] = [Op::Encrypt, Op::Decrypt];
const FILE_BYTES: usize = 30_700_000;
const QUICK_BYTES: usize = 64 << 10;

/// Nanoseconds a block to encrypt and decrypt: AES by log tables, AES by `xtime`, and BMC-AES.
const PUBLISHED: [(&str, usize, [[f64; 2]; 3]); 5] = [
    ("Core i7-5500U", 128, [[545.0, 785.0], [407.0, 626.0], [320.0; 2]]),
    ("Core i7-5500U", 192, [[655.0, 944.0], [488.0, 748.0], [372.0; 2]]),
    ("Core i7-5500U", 256, [[763.0, 1097.0], [569.0, 874.0], [425.0; 2]]),
    ("Galaxy Note 2", 128, [[28_463.0, 45_439.0], [17_333.0, 38_412.0], [11_305.0; 2]]),
    ("Galaxy J7 Pro", 128, [[13_579.0, 19_638.0], [6_824.0, 10_834.0], [5_616.0; 2]]),
];

/// The paper's three versions, then AES and BMC-AES on `table`, and then on `auto`.
fn versions(bits: usize, op: Op, bytes: usize) -> [Case; 7] {
    let [aes, bmc] = ["aes", "bmc-aes"]
        .map(|family| Case::new(cipher(&format!("{family}-{bits}")), Mode::Cbc, op, bytes));
    [
        aes.by(LOG_TABLES),
        aes.by(XTIME),
        bmc.by(BINARY),
        aes.on(Backend::Table),
        bmc.on(Backend::Table),
        aes,
        bmc,
    ]
}

/// In CBC one direction is serial and the other parallel, which says nothing about the cipher.
fn in_ecb(bits: usize, op: Op) -> [Case; 7] {
    versions(bits, op, QUICK_BYTES).map(|case| Case { mode: Mode::Ecb, ..case })
}

/// AES-256-XTS, BMC-AES-XTS and Adiantum.
fn sectors(backend: Backend) -> [Case; 3] {
    [("aes-256", Mode::Xts), ("bmc-aes-256", Mode::Xts), ("aes-256", Mode::Adiantum)]
        .map(|(name, mode)| Case::new(cipher(name), mode, Op::Encrypt, 4096).on(backend))
}

/// The best backends that the machine has, with AES instructions and without.
fn sector_backends(machine: &Machine) -> [Option<Backend>; 2] {
    let best = |choices: &[Backend]| {
        choices.iter().copied().find(|b| machine.backends.iter().any(|name| name == b.name()))
    };
    [
        best(&[Backend::Vaes512, Backend::Vaes, Backend::AesNi, Backend::Armv8]),
        best(&[Backend::Avx2, Backend::Ssse3, Backend::Neon, Backend::Bitsliced]),
    ]
}

fn plan(options: &Options, record: &Record) -> Vec<Experiment> {
    let (bytes, tasks) = (
        options.either(QUICK_BYTES, FILE_BYTES),
        KEY_BITS.map(|bits| OPS.map(|op| (bits, op))).concat(),
    );
    let backends =
        sector_backends(&record.machine).into_iter().flatten().chain([Backend::Reference]);
    vec![
        Experiment::new(
            "bmc/file",
            tasks.iter().flat_map(|&(bits, op)| versions(bits, op, bytes)),
            options.either(61, 100),
        ),
        Experiment::new(
            "bmc/directions",
            tasks.iter().flat_map(|&(bits, op)| in_ecb(bits, op)),
            options.either(41, 201),
        ),
        Experiment::new("bmc/sectors", backends.flat_map(sectors), options.either(61, 201)),
    ]
}

/// To encrypt and to decrypt one block.
fn nanoseconds(results: &Results, bits: usize, version: usize) -> [Option<f64>; 2] {
    OPS.map(|op| {
        Some(
            16e3 / results
                .megabytes_per_second(versions(bits, op, file_bytes(results))[version])?,
        )
    })
}

fn headline(devices: &[Results]) -> (Table, Chart) {
    let title = "Nanoseconds to encrypt (and decrypt) one block in CBC, with a 128-bit key";
    let mut table =
        Table::new(title, "", both_ways(["AES by log tables", "AES by xtime", "BMC-AES"]));
    let mut chart =
        Chart::new("BMC-AES's speed over AES's", "", "Speed-up", ["Encrypt", "Decrypt"]);
    for (device, _, times) in PUBLISHED.iter().filter(|(_, bits, _)| *bits == 128) {
        table.figures(format!("Published, {device}"), times.concat());
        chart.published(
            format!("Published, {device}"),
            [0, 1].map(|op| times[1][op] / times[2][op]),
        );
    }
    for results in devices {
        table.figures(
            results.label(Kind::Papers),
            [0, 1, 2].map(|version| nanoseconds(results, 128, version)).concat(),
        );
        for (kind, aes) in [(Kind::Papers, 1), (Kind::Auto, 5)] {
            let cases = OPS.map(|op| versions(128, op, file_bytes(results)));
            chart.series(
                results.label(kind),
                cases.map(|cases| value(results.speed_up(cases[aes + 1], cases[aes]))),
            );
        }
    }
    (table, chart)
}

fn summary(results: &Results) -> String {
    let cases = versions(128, Op::Encrypt, file_bytes(results));
    let [bytewise, best] = [1, 5].map(|aes| times(results.speed_up(cases[aes + 1], cases[aes])));
    format!(
        "BMC-AES encrypts at {bytewise} AES's speed in the paper's code and at {best} in the best code. Its matrix \
         mixes less well than AES's."
    )
}

fn file_bytes(results: &Results) -> usize {
    if results.get(versions(128, Op::Encrypt, FILE_BYTES)[0]).is_some() {
        FILE_BYTES
    } else {
        QUICK_BYTES
    }
}

fn report(results: &Results, document: &mut Document) {
    let bytes = file_bytes(results);
    document.text(format!(
        "CBC over {bytes} bytes. The paper ran Java; our bytewise versions are Rust."
    ));
    let nanoseconds = |bits, version| nanoseconds(results, bits, version);
    let published = PUBLISHED.map(|(device, bits, times)| {
        (format!("Published, {device}, {bits}-bit key"), times.map(|both| both.map(Some)))
    });
    let measured = KEY_BITS.map(|bits| {
        (format!("Measured, {bits}-bit key"), [0, 1, 2].map(|version| nanoseconds(bits, version)))
    });
    let names = ["AES, log tables", "AES, xtime", "BMC-AES"];
    let (mut times, mut speeds) =
        (Table::new("ns for a block", "", names), Table::new("MB/s", "", names));
    let title = "Improvement in %: AES's time over BMC-AES's, less one";
    let mut gains = Table::new(title, "", ["Over log tables", "Over xtime"]);
    let columns = ["AES, table", "BMC-AES, table", "AES, best code", "BMC-AES, best code"];
    let mut faster = Table::new("ns for a block, beyond bytewise code", "", columns);
    for (index, op) in OPS.iter().enumerate() {
        for (label, row) in published.iter().chain(&measured) {
            let (label, row) = (format!("{label}, {op}"), row.map(|both| both[index]));
            times.figures(&label, row);
            speeds.figures(&label, row.map(|ns| Some(16e3 / ns?)));
            gains.figures(&label, [0, 1].map(|aes| Some(100.0 * (row[aes]? / row[2]? - 1.0))));
        }
        for bits in KEY_BITS {
            faster.figures(
                format!("{bits}-bit key, {op}"),
                (3..7).map(|version| nanoseconds(bits, version)[index]),
            );
        }
    }
    let mut sizes = Table::new("Bytes of tables, each way", "", columns);
    let in_tables =
        versions(128, Op::Encrypt, bytes).map(|case| table_bytes(case.cipher, case.backend.name()));
    sizes.row("Any key", &in_tables[3..]);
    let mut on_sectors = Table::new(
        "MB/s on 4,096-byte sectors",
        "",
        ["AES-256-XTS", "BMC-AES-256-XTS", "Adiantum"],
    );
    let backends = sector_backends(results.machine).into_iter().chain([Some(Backend::Reference)]);
    for (label, backend) in
        ["With AES instructions", "Without", "Bytewise"].into_iter().zip(backends)
    {
        let speeds = [0, 1, 2].map(|i| results.megabytes_per_second(sectors(backend?)[i]));
        on_sectors
            .figures(format!("{label} ({})", backend.map_or("none here", Backend::name)), speeds);
    }
    for table in [times, gains, speeds, faster, sizes, on_sectors] {
        document.table(table);
    }
    report_analysis(results, document);
}

fn report_analysis(results: &Results, document: &mut Document) -> Option<()> {
    let analyses = [results.analysis("aes-128")?, results.analysis("bmc-aes-128")?];
    let (aes, bmc) = (analyses[0].structure.as_ref()?, analyses[1].structure.as_ref()?);
    let costs = [&aes.mix, &aes.inverse_mix, &bmc.mix];
    let mut table = Table::new("Static cost", "", ["MixColumns", "InvMixColumns", "BinMixColumns"]);
    table.row("Shifts, published", [16, 60, 0]);
    table.row("Shifts, computed", costs.map(|cost| cost.byte_shifts));
    table.row("Byte XORs, published", [76, 168, 28]);
    table.row("Byte XORs, computed", costs.map(|cost| cost.byte_xors));
    table.row("XOR count, published", [152, 440, 64]);
    table.row("XOR count, computed", costs.map(|cost| cost.xor_count));
    table.row("Branch number, published", [5, 5, 4]);
    table.row("Branch number, computed", costs.map(|cost| cost.branch_number));
    table.figures("Gates, quoted from Banik et al. (2015)", [Some(104.0), None, Some(48.0)]);
    table.figures("Delay in ns, quoted from the same", [Some(0.68), None, Some(0.37)]);
    document.table(table);

    let columns = ["Active S-boxes", "log₂ probability", "log₂ correlation"];
    let mut table = Table::new("BMC-AES's trail bounds", "", columns);
    for (rounds, published) in [(4, [16, -96, -48]), (8, [32, -192, -96]), (12, [48, -288, -144])] {
        let active = *bmc.active_sboxes.get(rounds - 1)?;
        table.row(format!("{rounds} rounds, published"), published);
        table.row(
            format!("{rounds} rounds, computed"),
            [active as f64].into_iter().chain(bmc.trail_bounds(active)),
        );
    }
    document.table(table);
    document.text(
        "The paper contradicts itself twice. Its prose gives 68 and 138 XORs where its tables give 76 and 168, and \
         its 93.79% diffusion is 15 of 16 bytes, which is 93.75%.",
    );
    Some(())
}

fn judge(results: &Results, kind: Kind) -> Findings {
    let bytes = file_bytes(results);
    let (aes_versions, bmc): (&[usize], _) =
        if kind == Kind::Papers { (&[0, 1], 2) } else { (&[5], 6) };
    let case = |bits, op, version: usize| versions(bits, op, bytes)[version];
    let every_aes =
        || KEY_BITS.iter().flat_map(|&bits| aes_versions.iter().map(move |&aes| (bits, aes)));
    let gains = every_aes().flat_map(|(bits, aes)| {
        OPS.map(|op| results.speed_up(case(bits, op, bmc), case(bits, op, aes)))
    });
    let slowdown = |(bits, version): (_, usize)| {
        results.speed_up(in_ecb(bits, Op::Encrypt)[version], in_ecb(bits, Op::Decrypt)[version])
    };
    let [with, without] = sector_backends(results.machine);
    let against = |backend: Option<Backend>, rival: usize| {
        let own = if kind == Kind::Papers { Backend::Reference } else { backend? };
        results.speed_up(sectors(own)[1], sectors(backend?)[rival])
    };
    let suits = (Test::Faster.judge("speed-up over XTS with them", [against(with, 0)]))
        .or_because("needs a CPU with AES instructions")
        .and(Test::Faster.judge("over Adiantum without", [against(without, 2)]));
    vec![
        (
            "BMC-AES is faster than AES in both directions",
            Test::Faster.judge("each speed-up", gains),
        ),
        (
            "It decrypts as fast as it encrypts",
            Test::Alike.judge("ratio of times", KEY_BITS.map(|bits| slowdown((bits, bmc)))),
        ),
        (
            "AES decrypts much slower than it encrypts",
            Test::MuchSlower.judge("ratio of times", every_aes().map(slowdown)),
        ),
        ("It suits Android, with AES instructions or not", suits),
    ]
}

/// The Core i7's, and sectors that follow the paper's words. To the contrary, BMC-AES is the slowest,
/// and the only one whose directions differ.
#[cfg(test)]
pub(super) fn figures(as_published: bool) -> Vec<Record> {
    let mut figures = super::calibration::Figures::new(&PAPER, as_published);
    for (_, bits, times) in &PUBLISHED[..3] {
        for (version, (index, op)) in
            (0..3).flat_map(|version| [(version, (0, OPS[0])), (version, (1, OPS[1]))])
        {
            let time = figures
                .either(times[version][index], if version == 2 { 2.0 + index as f64 } else { 1.0 });
            figures.add(versions(*bits, op, QUICK_BYTES)[version], time);
            figures.add(in_ecb(*bits, op)[version], time);
        }
    }
    figures.add(sectors(Backend::Reference)[1], figures.either(1.0, 3.0));
    figures.add(sectors(Backend::Armv8)[0], 2.0);
    figures.add(sectors(Backend::Neon)[2], 2.0);
    vec![figures.record]
}
