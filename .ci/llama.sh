# Source this to prepare llama.cpp and SmolLM2-135M for tests/llm/test_llama_server.py, which starts the
# server on loopback. It needs micromamba, and a `python` that has huggingface_hub.

wherefrom_llama="${XDG_CACHE_HOME:-$HOME/.cache}/wherefrom-ci/llama"
export WHEREFROM_TEST_LLAMA_SERVER="$wherefrom_llama/llama.cpp/bin/llama-server"
export WHEREFROM_TEST_LLAMA_MODEL="$wherefrom_llama/SmolLM2-135M-Instruct.gguf"

# Each step that can fail says so itself: `set -e` does not reach a function whose status is tested.
wherefrom_install() {
    [ -e "$wherefrom_llama/$1/installed" ] && return
    rm -rf "${wherefrom_llama:?}/$1"
    micromamba create -y -q -p "$wherefrom_llama/$1" -c conda-forge "$1=$2=cpu*" &&
        touch "$wherefrom_llama/$1/installed"
}

# Ollama converts safetensors to GGUF without PyTorch, which llama.cpp's own converter needs.
wherefrom_convert() (
    scratch=$(mktemp -d "$wherefrom_llama/convert.XXXXXX") && cd "$scratch" || exit
    trap 'kill $server; rm -rf "$scratch"' EXIT
    python -c "
from huggingface_hub import snapshot_download
files = ['config.json', 'model.safetensors', 'special_tokens_map.json', 'tokenizer*.json']
snapshot_download('HuggingFaceTB/SmolLM2-135M-Instruct', local_dir='model', allow_patterns=files)" || exit
    port=$(python -c "import socket; print(socket.create_server(('127.0.0.1', 0)).getsockname()[1])")
    export HOME="$scratch" OLLAMA_HOST="127.0.0.1:$port" OLLAMA_MODELS="$scratch/ollama" OLLAMA_NO_CLOUD=1
    ollama="$wherefrom_llama/ollama/bin/ollama"
    "$ollama" serve >serve.log 2>&1 &
    server=$!
    for _ in $(seq 60); do "$ollama" list >/dev/null 2>&1 && break || sleep 1; done
    echo "FROM ." >model/Modelfile
    "$ollama" create smol -f model/Modelfile >create.log 2>&1 || { tail serve.log create.log >&2; exit 1; }
    for blob in ollama/blobs/*; do
        cmp -s -n 4 "$blob" <(printf GGUF) && mv "$blob" "$WHEREFROM_TEST_LLAMA_MODEL" && exit
    done
    echo "Ollama wrote no GGUF file" >&2
    exit 1
)

mkdir -p "$wherefrom_llama" && wherefrom_install llama.cpp 9222 &&
    { [ -e "$WHEREFROM_TEST_LLAMA_MODEL" ] || { wherefrom_install ollama 0.24.0 && wherefrom_convert; }; }
