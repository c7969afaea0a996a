"""ONNX files that stand in for speaker models."""

import hashlib

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def save(path, nodes, inputs, outputs, weights=(), **metadata):
    """`inputs` has a shape for each name."""
    graph = helper.make_graph(
        nodes,
        "stand-in",
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, s) for name, s in inputs.items()],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        list(weights),
    )
    made = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    helper.set_model_props(made, metadata)
    onnx.save(made, path)
    return path


def small_model(path, name="feats", shape=("B", "T", 80), outputs=("embs",), axes=(1,), **metadata):
    """Its first output is each filter's largest value, and any other its smallest."""
    nodes = [
        helper.make_node("ReduceMin" if n else "ReduceMax", [name], [out], axes=axes, keepdims=0)
        for n, out in enumerate(outputs)
    ]
    return save(path, nodes, {name: shape}, outputs, **metadata)


def echo(path, name="feats"):
    """It takes a waveform, and gives that as its embedding."""
    return save(
        path, [helper.make_node("Identity", [name], ["embs"])], {name: ("B", "N")}, ["embs"]
    )


def projections(path, size, name="feats", output="embs"):
    """Random projections of the filterbank, pooled over time. More of them tell voices better."""
    weights = np.random.default_rng(0).standard_normal((80, size)).astype(np.float32)
    nodes = [
        helper.make_node("MatMul", [name, "weights"], ["projected"]),
        helper.make_node("Abs", ["projected"], ["rectified"]),
        helper.make_node("ReduceMean", ["rectified"], [output], axes=[1], keepdims=0),
    ]
    tensors = [numpy_helper.from_array(weights, "weights")]
    return save(path, nodes, {name: ("B", "T", 80)}, [output], tensors)
