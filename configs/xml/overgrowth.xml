<?xml version="1.0"?>
<!--
  Trees, listed under the material that they grow on.

  viewDistance sets the size of a cell, and each cell has one patch to fill, so a shorter distance gives a denser forest.
  The two minRadiusDist values are shares of the game's radius, which reaches to the far corner of the mesh's bounding box.
-->
<WRAPPER_TREE VERS="1.1">
  <overGrowth materialMapSideSize="256" viewDistance="200" closePercentage="0.5">
    <materials>
      <forest>
        <types>
          <broadleaf geometryName="builtin:broadleaf" probability="0.6" normalScale="0.1" scale="CRDUniform/0.8/1.4/false"
                     minRadiusDistToEquals="0.2" minRadiusDistToOthers="0.12"/>
          <palm geometryName="builtin:palm" probability="0.1" normalScale="0.3" scale="CRDUniform/1/1.5/false"
                minRadiusDistToEquals="0.2" minRadiusDistToOthers="0.12"/>
        </types>
      </forest>
      <thicket>
        <types>
          <bush geometryName="builtin:bush" probability="0.8" normalScale="0.6" scale="CRDUniform/0.8/1.8/false"
                minRadiusDistToEquals="0.4" minRadiusDistToOthers="0.3"/>
        </types>
      </thicket>
      <grove>
        <types>
          <bamboo geometryName="builtin:bamboo" probability="0.9" normalScale="0.25" scale="CRDUniform/0.8/1.4/false"
                  minRadiusDistToEquals="0.2" minRadiusDistToOthers="0.1"/>
        </types>
      </grove>
      <riverbank>
        <types>
          <palm geometryName="builtin:palm" probability="0.6" normalScale="0.6" scale="CRDUniform/0.8/1.3/false"
                minRadiusDistToEquals="0.2" minRadiusDistToOthers="0.1"/>
        </types>
      </riverbank>
    </materials>
  </overGrowth>
</WRAPPER_TREE>
