//! The name that a draft has beside its output, where the system has no files without one.
//!
//! The names are numbered, and a draft holds a lock for as long as its process lives. So a later run can tell what a
//! killed one left, and remove it, without listing the folder.

use super::system::{File, Name};
use super::{DiskError, Result, text};

/// So many names are looked at for leftovers, however many are in use.
const SWEPT: usize = 16;
const MOST_NAMES: usize = 4096;

fn numbered(beside: &Name, number: usize) -> Name {
    beside.sibling(&text(format_args!(".blockciphers-draft-{number}")))
}

/// Removes the drafts whose processes have ended.
pub fn sweep(beside: &Name) {
    (0..SWEPT).for_each(|number| remove_if_abandoned(&numbered(beside, number)));
}

fn remove_if_abandoned(name: &Name) {
    // Between the open and the lock, its writer may have finished and another taken the name.
    if let Ok(file) = File::open_draft(name)
        && file.try_lock() == Ok(true)
        && file.has_name(name)
    {
        let _ = name.remove();
    }
}

/// Calls `create` with each name until one is free.
pub fn claim<T>(beside: &Name, mut create: impl FnMut(&Name) -> Result<T>) -> Result<(T, Name)> {
    for name in (0..MOST_NAMES).map(|number| numbered(beside, number)) {
        remove_if_abandoned(&name);
        match create(&name) {
            Err(DiskError::Exists) => {}
            created => return Ok((created?, name)),
        }
    }
    Err(DiskError::Exists)
}

/// A new, locked file.
pub fn create(beside: &Name, is_private: bool) -> Result<(File, Name)> {
    claim(beside, |name| {
        let file = File::create(name, is_private)?;
        // Another run may have swept it before the lock. Where there are no locks, nothing is swept.
        let is_ours = file.try_lock() != Ok(false) && file.has_name(name);
        if is_ours { Ok(file) } else { Err(DiskError::Exists) }
    })
}
