//! A child process that can be waited for with a limit, and that leaves nothing behind.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufReader, Read, Write};
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::wire::next_line;
use crate::engine::Progress;
use crate::limits::wire::STDERR_BYTES;

/// Between two looks at whether the child has ended or the user has interrupted.
const POLL: Duration = Duration::from_millis(20);
/// For output that was written to get through the pipe and its thread.
const SETTLE: Duration = Duration::from_millis(500);

/// What came of waiting for a line.
pub(super) enum Heard {
    Line(Vec<u8>),
    /// The child has ended, or has closed its output.
    End,
    Silence,
    Cancelled,
}

/// Each pipe has a thread, so that a child which neither reads nor writes blocks nothing here.
pub(super) struct Child {
    process: process::Child,
    input: Option<Sender<Vec<u8>>>,
    lines: Receiver<Vec<u8>>,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects at the end of standard error.
    stderr_end: Receiver<()>,
    is_killed: bool,
}

impl Child {
    /// Starts a program without a shell, as the leader of a process group of its own.
    pub(super) fn spawn(program: &OsString, arguments: &[OsString]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command.spawn()?;
        let pipes = (process.stdin.take(), process.stdout.take(), process.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(mut errors)) = pipes else {
            unreachable!("all three are piped")
        };

        let (input, messages) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || messages.iter().try_for_each(|message| stdin.write_all(&message)));
        // One line at a time, so that a flood waits in the pipe and not in memory.
        let (heard, lines) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            let next = || next_line(&mut stdout).ok().filter(|line| !line.is_empty());
            std::iter::from_fn(next).try_for_each(|line| heard.send(line))
        });
        let stderr = Arc::<Mutex<VecDeque<u8>>>::default();
        let (ended, stderr_end) = mpsc::channel();
        let tail = Arc::clone(&stderr);
        thread::spawn(move || {
            let _ended = ended;
            let mut block = [0; 1 << 16];
            while let (Ok(count @ 1..), Ok(mut tail)) = (errors.read(&mut block), tail.lock()) {
                tail.extend(&block[..count]);
                let surplus = tail.len().saturating_sub(STDERR_BYTES);
                tail.drain(..surplus);
            }
        });
        Ok(Self { process, input: Some(input), lines, stderr, stderr_end, is_killed: false })
    }

    /// A child that has stopped reading shows when its reply is awaited.
    pub(super) fn send(&self, bytes: Vec<u8>) {
        let _ = self.input.as_ref().map(|input| input.send(bytes));
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    pub(super) fn listen(&mut self, limit: Duration, progress: &dyn Progress) -> Heard {
        let began = Instant::now();
        loop {
            match self.lines.recv_timeout(POLL) {
                Ok(line) => return Heard::Line(line),
                Err(RecvTimeoutError::Disconnected) => return Heard::End,
                Err(_) if progress.is_cancelled() => return Heard::Cancelled,
                // Its own children may hold the pipe open.
                Err(_) if matches!(self.process.try_wait(), Ok(Some(_))) => {
                    return self.lines.recv_timeout(SETTLE).map_or(Heard::End, Heard::Line);
                }
                Err(_) if began.elapsed() > limit => return Heard::Silence,
                Err(_) => {}
            }
        }
    }

    /// How the child ended, if it does within the limit.
    pub(super) fn status(
        &mut self,
        limit: Duration,
        progress: &dyn Progress,
    ) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            match self.process.try_wait() {
                Ok(None) if began.elapsed() < limit && !progress.is_cancelled() => {
                    thread::sleep(POLL / 10)
                }
                status => return status.ok().flatten(),
            }
        }
    }

    /// The end of its standard error so far.
    pub(super) fn stderr(&self) -> Option<String> {
        let tail: Vec<u8> = self.stderr.lock().ok()?.iter().copied().collect();
        Some(String::from_utf8_lossy(&tail).trim_end().to_owned()).filter(|text| !text.is_empty())
    }

    /// Ends the child and whatever it has started. After this, `stderr` is complete.
    pub(super) fn kill(&mut self) {
        if std::mem::replace(&mut self.is_killed, true) {
            return;
        }
        // Each of these fails only where there is nothing left to end.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        }
        let _ = self.process.kill();
        let _ = self.process.wait();
        let _ = self.stderr_end.recv_timeout(SETTLE);
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}
