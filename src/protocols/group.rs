//! A child process and all that it starts, which end with this process whatever ends that.
//!
//! A launcher such as `dotnet run` has the real engine as a child of its own.

use std::io;
use std::process::Command;

/// A process group. Its leader is a shell that waits for its input to close, as it does even after
/// `kill -9` of this process, and then kills the group. Dropping it does so at once.
#[cfg(unix)]
pub(super) struct Group(std::process::Child);

#[cfg(unix)]
impl Group {
    /// A new group, in which `command` will start.
    pub fn around(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT QUIT TERM; read -r _; kill -s KILL 0"]).process_group(0);
        let leader =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(leader.id() as i32);
        Ok(Self(leader))
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        use nix::sys::signal::{Signal, killpg};
        _ = killpg(nix::unistd::Pid::from_raw(self.0.id() as i32), Signal::SIGKILL);
        _ = self.0.wait();
    }
}

/// On Windows a child shares the console, and hears Ctrl-C itself.
#[cfg(not(unix))]
pub(super) struct Group;

#[cfg(not(unix))]
impl Group {
    pub fn around(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }
}
