"""A paced, bit-exact microphone and loudspeaker for PortAudio, made by a private PulseAudio."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

RATE = 48_000


class VirtualDevice:
    def __init__(self, microphone_rate=RATE):
        self._microphone_rate = microphone_rate
        self._folder = tempfile.TemporaryDirectory(prefix="pulse")
        socket = Path(self._folder.name, "s")
        self.variables = {
            "XDG_RUNTIME_DIR": self._folder.name,
            "PULSE_SERVER": f"unix:{socket}",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "PULSE_SOURCE": "mic.monitor",
            "PULSE_SINK": "spk",
        }
        self.environment = os.environ | self.variables
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
        command += ["-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1"]
        for name, rate in (("mic", microphone_rate), ("spk", RATE)):
            sink = f"sink_name={name} rate={rate} channels=2 format=s16le norewinds=1"
            command += ["-L", f"module-null-sink {sink}"]
        self.server = subprocess.Popen(
            command,
            env=self.environment | {"HOME": self._folder.name},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._wait_for("sinks", "spk")

    def _wait_for(self, kind, text):
        for _ in range(1200):
            command = ["pactl", "list", kind]
            if (
                text
                in subprocess.run(
                    command, env=self.environment, capture_output=True, text=True
                ).stdout
            ):
                return
            time.sleep(0.05)
        raise TimeoutError(f"PulseAudio has no {text} among its {kind}")

    def wait_for_listener(self):
        self._wait_for("source-outputs", "ALSA plug-in")

    def speak(self, samples, latency_ms=300):
        """Start to play samples at its rate, mono or [n, 2], into the microphone."""
        stereo = np.broadcast_to(np.reshape(samples, (len(samples), -1)), (len(samples), 2))
        with tempfile.NamedTemporaryFile(dir=self._folder.name, delete=False) as file:
            file.write(np.clip(np.rint(stereo * 32768), -32768, 32767).astype("<i2").tobytes())
        raw = [
            "--raw",
            f"--rate={self._microphone_rate}",
            "--channels=2",
            f"--latency-msec={latency_ms}",
        ]
        return subprocess.Popen(["paplay", "-d", "mic", *raw, file.name], env=self.environment)

    @contextmanager
    def overhearing(self):
        """Gives a list that holds the loudspeaker's output once the block has ended."""
        heard = []
        with tempfile.TemporaryFile() as file:
            command = ["parec", "-d", "spk.monitor", f"--rate={RATE}", "--latency-msec=50"]
            with subprocess.Popen(
                [*command, "--channels=2"], env=self.environment, stdout=file
            ) as tap:
                while not file.tell():
                    time.sleep(0.02)
                try:
                    yield heard
                    time.sleep(0.2)
                finally:
                    tap.terminate()
            file.seek(0)
            heard.append(np.frombuffer(file.read(), "<i2")[::2] / 32768)

    def close(self):
        self.server.kill()
        self.server.wait()
        self._folder.cleanup()
