"""Spells small kernels. In each, the first op of the body is on line 2."""


def function(arguments, *lines, name="k"):
    return "\n".join([f"func.func @{name}({arguments}) {{", *lines, "return", "}", ""])


def sg(grid, tile, more=""):
    return f"#xegpu.layout<sg_layout = {list(grid)}, sg_data = {list(tile)}{more and ', ' + more}>"


def lanes(grid, tile, more=""):
    return f"#xegpu.layout<lane_layout = {list(grid)}, lane_data = {list(tile)}{more and ', ' + more}>"


def vector(shape, element="f32"):
    return f"vector<{'x'.join(map(str, shape))}x{element}>"


def stating(result, operand, layout, shape):
    """An op that makes a value under a layout, and needs its operand in the same one."""
    return f"{result} = math.exp {operand} {{layout_result_0 = {layout}}} : {vector(shape)}"


def failures(run):
    return [(each["line"], each["property"]) for each in run.json["results"] if each["verdict"] != "proved"]


def results(run, name):
    return [each for each in run.json["results"] if each["property"] == name]
