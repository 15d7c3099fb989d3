//! Running the program in a folder of its own.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// An empty folder for one test.
pub struct Folder(pub PathBuf);

/// What a run gave.
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// A folder named after the running test.
    pub fn new() -> Self {
        let test = std::thread::current().name().unwrap().replace(':', "-");
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(test);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    /// Adds a file.
    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.join(name), content).unwrap();
        self
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    /// The names of the files, in order.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program with these arguments, which are split at blanks.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_eigencut"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.pipe("", arguments)
    }

    /// Runs the program with text on its standard input.
    pub fn pipe(&self, stdin: &str, arguments: &str) -> Outcome {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Outcome {
    /// The cells of the printed table of a run that must have succeeded, header first.
    #[track_caller]
    pub fn table(&self) -> Vec<Vec<&str>> {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout.lines().map(|line| line.split('\t').collect()).collect()
    }

    /// A column of the printed table.
    #[track_caller]
    pub fn column<T: std::str::FromStr<Err: std::fmt::Debug>>(&self, name: &str) -> Vec<T> {
        let table = self.table();
        let column = table[0].iter().position(|cell| *cell == name).expect(name);
        table[1..].iter().map(|row| row[column].parse().unwrap()).collect()
    }

    /// Asserts a failure with this status, no result, and a message that holds `words`.
    #[track_caller]
    pub fn assert_refused(&self, status: i32, words: &str) {
        assert_eq!((self.status, &self.stdout[..]), (status, ""), "{}", self.stderr);
        assert!(self.stderr.contains(words), "{words:?} is not in {:?}", self.stderr);
    }
}

/// The edge list of a cycle.
pub fn cycle(nodes: usize) -> String {
    (0..nodes).map(|node| format!("{node} {}\n", (node + 1) % nodes)).collect()
}
