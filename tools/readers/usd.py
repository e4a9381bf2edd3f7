"""Opens a stage with OpenUSD, and prints the corners of all its triangles in world space as JSON."""

import json
import sys

from pxr import Gf, Usd, UsdGeom, UsdShade

NOW = Usd.TimeCode.Default()


def corners_of(prim, matrix):
    mesh = UsdGeom.Mesh(prim)
    if not UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0]:
        sys.exit(f"{prim.GetPath()} has no material")
    points = mesh.GetPointsAttr().Get()
    return [list(matrix.Transform(Gf.Vec3d(points[i]))) for i in mesh.GetFaceVertexIndicesAttr().Get()]


def instanced_corners(instancer, to_world):
    stage = instancer.GetPrim().GetStage()
    prototypes = [stage.GetPrimAtPath(path) for path in instancer.GetPrototypesRel().GetTargets()]
    matrices = instancer.ComputeInstanceTransformsAtTime(NOW, NOW)
    for index, matrix in zip(instancer.GetProtoIndicesAttr().Get(), matrices, strict=True):
        for prim in Usd.PrimRange(prototypes[index]):
            if prim.IsA(UsdGeom.Mesh):
                yield from corners_of(prim, matrix * to_world)


def main():
    stage, transforms, corners = Usd.Stage.Open(sys.argv[1]), UsdGeom.XformCache(), []
    prims = iter(stage.Traverse())
    for prim in prims:
        if prim.IsA(UsdGeom.PointInstancer):
            corners += instanced_corners(UsdGeom.PointInstancer(prim), transforms.GetLocalToWorldTransform(prim))
            prims.PruneChildren()
        elif prim.IsA(UsdGeom.Mesh):
            corners += corners_of(prim, transforms.GetLocalToWorldTransform(prim))
    print(json.dumps(corners))


main()
