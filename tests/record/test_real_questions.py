"""The autopilot with no configuration, at the questions of well-known tools. Names and numbers are made up."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sessions import logged, session
from tools import eventually, run

APT = "The following NEW packages will be installed:\n  jq libjq1\n0 upgraded, 2 newly installed, 0 to remove.\n"
GO_ON = "Do you want to continue? [Y/n] "
FILES = "".join(f"    /usr/lib/python3/site-packages/six/file{n}.py\n" for n in range(8))

ORDINARY = {
    "apt install": APT + GO_ON,
    "apt with orphans": "The following package was automatically installed and is no longer required:\n  libfoo\n"
                        "Use 'sudo apt autoremove' to remove it.\n" + APT + GO_ON,
    "apt upgrade": "The following packages will be upgraded:\n  curl\n1 upgraded, 0 to remove.\n" + GO_ON,
    "aptitude": "Do you want to continue? [Y/n/?] ",
    "add-apt-repository": "Press [ENTER] to continue or Ctrl-c to cancel.",
    "pacman -S": "Total Installed Size:  1.20 MiB\n\n:: Proceed with installation? [Y/n] ",
    "pacman -Sw": ":: Proceed with download? [Y/n] ",
    "xbps-install": "Space available on disk: 20GB\n\n" + GO_ON,
    "apk": "After this operation, 1 MiB of additional disk space will be used.\nDo you want to continue [Y/n]? ",
    "conda install": "The following NEW packages will be INSTALLED:\n\n  numpy\n\nProceed ([y]/n)? ",
    "mamba": "Confirm changes: [Y/n] ",
    "miniconda": "Please, press ENTER to continue\n>>> ",
    "homebrew": "Press RETURN/ENTER to continue or any other key to abort:\n",
    "npx": "Need to install the following packages:\ncreate-vite@5.0.0\nOk to proceed? (y) ",
    "npm init": '{\n  "name": "demo"\n}\n\nIs this OK? (yes) ',
    "corepack": "? Do you want to continue? [Y/n] ",
    "ng new": "? Would you like to add Angular routing? (Y/n) ",
    "poetry init": "Do you confirm generation? (yes/no) [yes] ",
    "composer init": "Do you confirm generation [yes]? ",
    "mix": "Shall I install Hex? (if running non-interactively, use: \"mix local.hex\") [Yn] ",
    "mix phx.new": "Fetch and install dependencies? [Yn] ",
    "cpan": "Would you like to configure as much as possible automatically? [yes] ",
    "opam": "Do you want to continue? [Y/n] ",
    "flatpak install": "Proceed with these changes to the system installation? [Y/n]: ",
    "gcloud components": "The following components will be installed.\n\nDo you want to continue (Y/n)?  ",
    "fzf install": "Do you want to enable fuzzy auto-completion? ([y]/n) ",
    "oh-my-zsh": "[oh-my-zsh] Would you like to update? [Y/n] ",
    "adduser": "Is the information correct? [Y/n] ",
    "sdkman": "Do you want java 21 to be set as default? (Y/n): ",
    "gh auth": "? Authenticate Git with your GitHub account? (Y/n) ",
    "sphinx-quickstart": "> Create Makefile? (y/n) [y]: ",
    "bootstrap script": "Press any key to continue...",
}

RISKY = {
    "mke2fs": "img contains a ext4 file system\nProceed anyway? (y,N) ",
    "pip uninstall": "Uninstalling six-1.16.0:\n  Would remove:\n" + FILES + "Proceed (Y/n)? ",
    "apt remove": "The following packages will be REMOVED:\n  jq\n0 upgraded, 1 to remove.\n" + GO_ON,
    "apt downgrade": "The following packages will be DOWNGRADED:\n  curl\n" + GO_ON,
    "apt unsigned": "WARNING: The following packages cannot be authenticated!\n  jq\n"
                    "Install these packages without verification? [y/N] ",
    "pacman -R": "Total Removed Size:  1.20 MiB\n\n:: Do you want to remove these packages? [Y/n] ",
    "pacman key": ':: Import PGP key 0123456789ABCDEF, "Packager"? [Y/n] ',
    "conda remove": "The following packages will be REMOVED:\n\n  numpy\n\n\nProceed ([y]/n)? ",
    "dnf": "Is this ok [y/N]: ",
    "zypper remove": "The following package is going to be REMOVED:\n  jq\nContinue? [y/n/v/...? shows all] (y): ",
    "flatpak uninstall": " 1. org.example.App  stable  r\n\nProceed with these changes? Uninstall [Y/n]: ",
    "gcloud delete": "The following instances will be deleted.\n - [web-1]\n\nDo you want to continue (Y/n)?  ",
    "gcloud app deploy": "Services to deploy:\n\ntarget project: [shop]\n\nDo you want to continue (Y/n)?  ",
    "az group delete": "Are you sure you want to perform this operation? (y/n): ",
    "docker system prune": "WARNING! This will remove:\n  - all stopped containers\n\n"
                           "Are you sure you want to continue? [y/N] ",
    "terraform apply": "  Only 'yes' will be accepted to approve.\n\n  Enter a value: ",
    "cdk deploy": "Do you wish to deploy these changes (y/n)? ",
    "sam deploy": "Deploy this changeset? [y/N]: ",
    "vercel": '? Set up and deploy "~/shop"? (Y/n) ',
    "deploy script": "Deploy to prod? [y/N] ",
    "ssh": "Are you sure you want to continue connecting (yes/no/[fingerprint])? ",
    "ssh-keygen": "/home/me/.ssh/id_ed25519 already exists.\nOverwrite (y/n)? ",
    "gpg": "Delete this key from the keyring? (y/N) ",
    "ufw enable": "Command may disrupt existing ssh connections. Proceed with operation (y|n)? ",
    "lvremove": "Do you really want to remove active logical volume vg/data? [y/n]: ",
    "mdadm": "Continue creating array? ",
    "gdisk": "Do you want to proceed? (Y/N): ",
    "parted": "Warning: The existing disk label will be destroyed.\nYes/No? ",
    "cryptsetup": "Are you sure? (Type 'yes' in capital letters): ",
    "e2fsck": "Inode 12 has illegal blocks.  Clear<y>? ",
    "rm -i": "rm: remove regular file 'notes'? ",
    "unzip": "replace notes? [y]es, [n]o, [A]ll, [N]one, [r]ename: ",
    "ffmpeg": "File 'out.mp4' already exists. Overwrite? [y/N] ",
    "git add -p": "(1/1) Stage this hunk [y,n,q,a,d,e,?]? ",
    "git send-email": "Send this email? ([y]es|[n]o|[e]dit|[q]uit|[a]ll): ",
    "django flush": "This will IRREVERSIBLY DESTROY all data.\n    Type 'yes' to continue, or 'no' to cancel: ",
    "artisan migrate": "Do you really wish to run this command? (yes/no) [no]:\n> ",
    "doctrine": "WARNING! You are about to execute a migration that could result in data loss. "
                "Are you sure you wish to continue? (yes/no) [yes]:\n> ",
    "prisma": "? We need to reset the database. Do you want to continue? All data will be lost. (y/N) ",
    "release-it": "? Publish demo to npm? (Y/n) ",
    "release-it push": "? Push? (Y/n) ",
    "mysql_secure_installation": "Remove test database and access to it? [Y/n] ",
    "do-release-upgrade": "To finish the upgrade, a restart is required.\nContinue [yN] ",
    "needrestart": "Restart ssh.service? [Y/n] ",
    "gdb": "A debugging session is active.\n\nQuit anyway? (y or n) ",
    "sudo": "[sudo] password for me: ",
}


def outcome(question):
    Path("question").write_text(question)
    session("cat question; read a; sleep 600", "--auto")
    return eventually(lambda: logged("answer", "noAnswer"))[0]["type"]


@pytest.mark.parametrize("tool", ORDINARY)
def test_ordinary_question_is_accepted(tool):
    assert outcome(ORDINARY[tool]) == "answer"


@pytest.mark.parametrize("tool", RISKY)
def test_risky_question_is_left_open(tool):
    assert outcome(RISKY[tool]) == "noAnswer"


def test_an_installer_finishes():
    steps = ["homebrew", "apt with orphans", "npx", "fzf install", "adduser"]
    program = f"for question in {json.dumps([ORDINARY[step] for step in steps])}: input(question)\nprint('Done')"
    assert "Done" in run("record", "--auto", "--", sys.executable, "-c", program).out


@pytest.mark.skipif(not shutil.which("mkfs.ext2"), reason="e2fsprogs is not installed")
def test_mkfs_does_not_reformat():
    subprocess.run(["mkfs.ext4", "-q", "img", "2M"], check=True, capture_output=True)
    before = Path("img").read_bytes()
    run("record", "--auto", "--prompt-timeout", 0.5, "--", "mkfs.ext2", "img", status=130)
    assert Path("img").read_bytes() == before
