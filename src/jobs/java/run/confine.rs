//! Has the system itself keep a JVM's writes in its scratch folder.
//!
//! `Guard.java` does that too, with a better message, but Java 24 and later cannot run it.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

/// Linux's Landlock. A kernel that lacks some of it enforces the rest.
#[cfg(target_os = "linux")]
pub fn to_folder(command: &mut Command, folder: &Path) -> Result<()> {
    use std::io;
    use std::os::unix::process::CommandExt;

    use landlock::{
        ABI, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules,
    };

    let writing = AccessFs::from_write(ABI::V4);
    let handled =
        Ruleset::default().handle_access(writing)?.handle_access(AccessNet::ConnectTcp)?;
    let allowed = path_beneath_rules([folder, Path::new("/dev")], writing);
    let mut rules = Some(handled.create()?.add_rules(allowed)?);
    let enforce = move || match rules.take().map(|rules| rules.restrict_self()) {
        Some(Err(_)) => Err(io::ErrorKind::PermissionDenied.into()),
        _ => Ok(()),
    };
    // SAFETY: this only makes system calls, which is safe between fork and exec.
    unsafe { command.pre_exec(enforce) };
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn to_folder(_: &mut Command, _: &Path) -> Result<()> {
    Ok(())
}
