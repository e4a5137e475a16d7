#!/usr/bin/env python3
"""Time an edit to a file that calls SDL2 and Dear ImGui, in Dazzle and in C++ with clang++, lld and ninja.

    library_race.py --dz PATH [--runs 9] [--panels 8]

Both programs open a window on SDL's dummy driver, lay out the same panels and print a number that the edit changes.
Each figure is the wall time from the build command's start to that checked output: first with nothing built or cached,
then the median after an edit. `c++ pch` is the same C++ with the two libraries in a precompiled header.
It needs Debian's libsdl2-dev and libimgui-dev.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.dont_write_bytecode = True
import synthetic  # noqa: E402

Files = dict[str, str]

MANIFEST = """[module]
name    = "game"
sources = ["src/*.dz"]

[dependencies]
std   = { open = true }
sdl   = { cpp = "sdl2", open = true }
imgui = { cpp = "imgui", open = true }

[cpp.libs.sdl2]
link_libs = ["SDL2"]
import    = ["SDL2/SDL.h"]
keeps     = []

[cpp.libs.imgui]
include_dirs = ["/usr/include/imgui"]
link_libs    = ["imgui", "stb"]
import       = ["imgui.h"]
keeps        = []
"""

# The calls below are spelled alike in both languages.
START = ["SDL_Init(SDL_INIT_VIDEO)", "ImGui::CreateContext()", "ImGui::GetIO().DisplaySize = ImVec2(320, 200)"]
FINISH = ["ImGui::Render()", "ImGui::DestroyContext()", "SDL_Quit()"]


def panel_calls(number: int, mutable: str) -> list[str]:
    return [f'ImGui::Begin("Panel {number}")', 'ImGui::Text("Tuning")',
            f'ImGui::SliderInt("Speed", &{mutable}speed, 0, 100)', f'ImGui::Checkbox("Shown", &{mutable}shown)',
            "ImGui::End()", f"SDL_SetRenderDrawColor(renderer, {number % 256}, 80, 160, 255)",
            "SDL_RenderDrawLine(renderer, 0, 0, speed, 20)"]


def block(head: str, lines: list[str], end: str) -> str:
    return head + " {\n" + "".join(f"    {line}{end}\n" for line in lines) + "}\n\n"


def dazzle_files(panels: int, speed: int) -> Files:
    source = "".join(
        block(f"fn panel{n}(renderer: ^mut SDL_Renderer) -> i32",
              [f"let mut speed = {speed if n == 0 else 0}", "let mut shown = true", *panel_calls(n, "mut "),
               "return speed"], "") for n in range(panels))
    total = " + ".join(f"panel{n}(renderer)" for n in range(panels))
    source += block("fn main()", [
        *START, "ImGui::GetIO().IniFilename = null", "(unsafe { ImGui::GetIO().Fonts } or return).Build()",
        'let renderer = SDL_CreateRenderer(SDL_CreateWindow("Race", 0, 0, 320, 200, 0), -1, SDL_RENDERER_SOFTWARE)',
        "ImGui::NewFrame()", f'println!("{{}}", {total})', *FINISH], "")
    return {"dazzle.toml": MANIFEST, "src/main.dz": source}


def cpp_files(panels: int, speed: int, precompiles: bool) -> Files:
    source = '#include "libraries.h"\n\n' + "".join(
        block(f"int panel{n}(SDL_Renderer* renderer)",
              [f"int speed = {speed if n == 0 else 0}", "bool shown = true", *panel_calls(n, ""), "return speed"], ";")
        for n in range(panels))
    total = " + ".join(f"panel{n}(renderer)" for n in range(panels))
    source += block("int main()", [
        *START, "ImGui::GetIO().IniFilename = nullptr", "ImGui::GetIO().Fonts->Build()",
        'auto* renderer = SDL_CreateRenderer(SDL_CreateWindow("Race", 0, 0, 320, 200, 0), -1, SDL_RENDERER_SOFTWARE)',
        "ImGui::NewFrame()", f'printf("%d\\n", {total})', *FINISH], ";")
    uses_header = " | libraries.pch\n  flags = -include-pch libraries.pch" if precompiles else ""
    plan = f"""rule compile
  command = clang++-22 -std=c++17 -O0 -g -I/usr/include/imgui $flags -c $in -o $out
rule link
  command = clang++-22 -fuse-ld=lld $in -lSDL2 -limgui -lstb -o $out
build libraries.pch: compile libraries.h
  flags = -x c++-header
build main.o: compile main.cpp{uses_header}
build game: link main.o
default game
"""
    headers = "#pragma once\n#include <SDL2/SDL.h>\n#include <imgui.h>\n#include <stdio.h>\n"
    return {"build.ninja": plan, "libraries.h": headers, "main.cpp": source}


def race(files: Callable[[int], Files], build: list[str], executable: str, runs: int) -> tuple[float, float]:
    """Give the seconds of the first build, and the median of the edits."""
    with tempfile.TemporaryDirectory(prefix="library-race-") as name:
        folder = Path(name) / "game"
        environment = os.environ | {"DZ_CACHE_DIR": f"{name}/cache", "SDL_VIDEODRIVER": "dummy"}
        times = []
        for speed in range(runs + 1):
            synthetic.write_files(files(speed), folder)
            start = time.perf_counter()
            subprocess.run(build, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
            printed = subprocess.check_output([folder / executable], env=environment, text=True)
            times.append(time.perf_counter() - start)
            if printed != f"{speed}\n":
                sys.exit(f"{build[0]}: printed {printed!r}, expected {speed}")
        return times[0], statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dz", required=True, help="the dz executable")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--panels", type=int, default=8, help="functions in the edited file")
    args = parser.parse_args()

    dz, ninja = [os.path.abspath(args.dz), "build"], ["ninja", "--quiet"]
    results = {
        "dazzle": race(lambda speed: dazzle_files(args.panels, speed), dz, "build/bin/game", args.runs),
        "c++": race(lambda speed: cpp_files(args.panels, speed, False), ninja, "game", args.runs),
        "c++ pch": race(lambda speed: cpp_files(args.panels, speed, True), ninja, "game", args.runs),
    }
    print(f"{'seconds':8}{'first':>10}{'edit':>10}{'/ dazzle':>10}")
    for language, (first, edit) in results.items():
        print(f"{language:8}{first:10.3f}{edit:10.3f}{edit / results['dazzle'][1]:9.1f}x")


if __name__ == "__main__":
    main()
