<?xml version="1.0"?>
<!--
  Grass and ferns. The attributes are those of overgrowth.xml.
-->
<WRAPPER_TREE VERS="1.1">
  <underGrowth materialMapSideSize="256" viewDistance="40" fadeRange="0.4">
    <materials>
      <forest>
        <types>
          <fern geometryName="builtin:fern" probability="0.1" normalScale="0.7" scale="CRDUniform/0.7/1.6/false"
                minRadiusDistToEquals="0.4" minRadiusDistToOthers="0.3"/>
          <grass geometryName="builtin:grass" probability="0.1" normalScale="1" scale="CRDUniform/0.6/1.2/false"
                 minRadiusDistToEquals="0.3" minRadiusDistToOthers="0.3"/>
        </types>
      </forest>
      <riverbank>
        <types>
          <grass geometryName="builtin:grass" probability="0.8" normalScale="1" scale="CRDUniform/0.8/1.4/false"
                 minRadiusDistToEquals="0.3" minRadiusDistToOthers="0.3"/>
        </types>
      </riverbank>
      <meadow>
        <types>
          <grass geometryName="builtin:grass" probability="1" normalScale="1" scale="CRDUniform/0.7/1.4/false"
                 minRadiusDistToEquals="0.3" minRadiusDistToOthers="0.3"/>
        </types>
      </meadow>
    </materials>
  </underGrowth>
</WRAPPER_TREE>
