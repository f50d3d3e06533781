"""Spells small kernels. In each, the first op of the body is on line 2."""


def function(arguments, *lines, name="k"):
    return "\n".join([f"func.func @{name}({arguments}) {{", *lines, "return", "}", ""])


def sg(grid, tile, more=""):
    return f"#xegpu.layout<sg_layout = {list(grid)}, sg_data = {list(tile)}{more and ', ' + more}>"


def lanes(grid, tile, more=""):
    return f"#xegpu.layout<lane_layout = {list(grid)}, lane_data = {list(tile)}{more and ', ' + more}>"


def vector(shape, element="f32"):
    return f"vector<{'x'.join(map(str, shape))}x{element}>"


def descriptor(shape, element="f32"):
    return vector(shape, element).replace("vector", "!xegpu.tensor_desc")


def stating(result, operand, layout, shape):
    """An op that makes a value under a layout, and needs its operand in the same one."""
    return f"{result} = math.exp {operand} {{layout_result_0 = {layout}}} : {vector(shape)}"


def loading(result, layout, shape, element="f32", at="0, 0"):
    """A block load from the descriptor `result`_from, which is one of the function's arguments."""
    types = f"{descriptor(shape, element)} -> {vector(shape, element)}"
    return f"{result} = xegpu.load_nd {result}_from[{at}] <{{layout = {layout}}}> : {types}"


def storing(value, layout, shape, element="f32", at="0, 0"):
    """A block store to the descriptor `value`_to, which is one of the function's arguments."""
    types = f"{vector(shape, element)}, {descriptor(shape, element)}"
    return f"xegpu.store_nd {value}, {value}_to[{at}] <{{layout = {layout}}}> : {types}"


def failures(run):
    return [(each["line"], each["property"]) for each in run.json["results"] if each["verdict"] != "proved"]


def results(run, name):
    return [each for each in run.json["results"] if each["property"] == name]
