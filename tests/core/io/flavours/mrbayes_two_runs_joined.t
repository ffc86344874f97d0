#NEXUS
[ID: 0123456789]
begin trees;
   translate
       1 Aus_bus,
       2 Aus_cus,
       3 Dus_eus;
   tree gen.0 = [&R] [&clockrate=5.000000e-01] ((1:5.000000e-01,2:5.000000e-01):1.000000e+00,3:1.500000e+00);
end;
#NEXUS
[ID: 0123456789]
begin trees;
   translate
       1 Dus_eus,
       2 Aus_cus,
       3 Aus_bus;
   tree gen.0 = [&R] [&clockrate=2.000000e+00] ((3:2.000000e+00,2:2.000000e+00):4.000000e+00,1:6.000000e+00);
end;
