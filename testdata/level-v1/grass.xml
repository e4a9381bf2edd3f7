<WRAPPER_TREE VERS = "1.1">
  <underGrowth viewDistance = "250" densityScale = "0.3">
    <materials>
      <meadow>
        <types>
          <tuft geometryName = "post" probability = ".8" scale = "CRDUniform/.2/.4/false"></tuft>
        </types>
      </meadow>
    </materials>
  </underGrowth>
</WRAPPER_TREE>
