graph [ node [ id 1 label "a&#946;" ] node [ id 2 label "b" ] edge [ source 1 target 2 weight "2" ] ]
