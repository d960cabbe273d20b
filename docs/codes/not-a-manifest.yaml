NAME    SCHEDULING   DESIRED   CURRENT   ALLOCATED   READY   AGE
arena   Packed       10        10        4           6       3d
