"""Times a training step of the paper's ConvLSTM at 128x128 beside eager PyTorch, and one of the leap network.

Each side uploads its batch from pinned memory and reads its loss at every step. PyTorch has channels last, fused Adam
and cuDNN's fastest kernels, and keeps the better of float32 (with TF32) and bf16 autocast.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

import torch

sys.path.append(str(Path(__file__).parents[2] / "learn"))
from torch_reference import Reference


def pytorch(device, batch, bf16, updates):
    torch.backends.cudnn.benchmark = True
    model = Reference().to(device, memory_format=torch.channels_last)
    adam = torch.optim.Adam(model.parameters(), 5e-4, fused=True)
    frames = torch.rand(3, batch, 128, 128, 3, pin_memory=device == "cuda")

    def run(count):
        start = time.perf_counter()
        for _ in range(count):
            *inputs, target = frames.to(device, non_blocking=True).permute(0, 1, 4, 2, 3)
            adam.zero_grad()
            with torch.autocast(device, torch.bfloat16, enabled=bf16):
                loss = torch.nn.functional.mse_loss(model(inputs), target)
            loss.backward()
            adam.step()
            loss.item()
        return (time.perf_counter() - start) / count

    run(4)
    return run(updates)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", help="the built training_step")
    parser.add_argument("--device", choices=["gpu", "cpu"], default="gpu")
    parser.add_argument("--batches", type=int, nargs="+", default=[4, 64])
    parser.add_argument("--updates", type=int, default=96)
    arguments = parser.parse_args()
    device = "cuda" if arguments.device == "gpu" else "cpu"

    def phasecast(kind, batch):
        command = [arguments.program, arguments.device, kind, str(batch), str(arguments.updates)]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()[-1])

    print(f"Milliseconds per training step; PyTorch {torch.__version__}")
    print("batch  ConvLSTM  PyTorch float32  PyTorch bf16  times as fast  leap network")
    for batch in arguments.batches:
        ours, leap = (1e3 * phasecast(kind, batch) for kind in ("recurrent", "leap"))
        single, half = (1e3 * pytorch(device, batch, bf16, arguments.updates) for bf16 in (False, True))
        print(
            f"{batch:5}{ours:10.2f}{single:17.2f}{half:14.2f}{min(single, half) / ours:15.2f}{leap:14.2f}", flush=True
        )


if __name__ == "__main__":
    main()
