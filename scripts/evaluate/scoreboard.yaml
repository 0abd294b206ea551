532/steep/3: right
532/plain/1: right
532/hard/1: right
532/hard/2: right
532/hard/3: right
532/hard/4: unsure, die_unclear
532/steep/1: right
532/steep/2: right
532/phone/1: right
532/busy/1: right
532/heaped/1: right
532/blocked/1: right
532/blocked/2: right
532/blocked/3: right
532/lid/1: right
532/beside/1: right
532/die on tile/1: right
532/two games/1: right
538/plain/4: right
538/plain/1: right
538/hard/1: right
538/hard/2: right
538/hard/3: right
538/hard/4: unsure, die_unclear
538/steep/1: right
538/steep/2: right
538/steep/3: right
538/phone/1: right
538/busy/1: right
538/heaped/1: unsure, gap
538/blocked/1: right
538/blocked/2: right
538/blocked/3: right
538/lid/1: right
538/beside/1: right
538/die on tile/1: right
538/screen/1: right
719/hard/5: unsure, house_missing
719/plain/1: right
719/hard/1: right
719/hard/2: right
719/hard/3: right
719/hard/4: right
719/steep/1: right
719/steep/2: unsure, gap
719/steep/3: right
719/phone/1: right
719/busy/1: right
719/heaped/1: unsure, place
719/blocked/1: right
719/blocked/2: right
719/blocked/3: right
719/lid/1: right
719/beside/1: right
719/die on tile/1: right
719/two games/1: right
736/hard/11: unsure, die_unclear
736/plain/1: right
736/hard/1: unsure, die_unclear
736/hard/2: unsure, die_unclear
736/hard/3: right
736/hard/4: right
736/steep/1: right
736/steep/2: right
736/steep/3: right
736/phone/1: right
736/busy/1: right
736/heaped/1: right
736/blocked/1: right
736/blocked/2: right
736/blocked/3: right
736/lid/1: right
736/beside/1: right
736/die on tile/1: unsure, die_missing
736/screen/1: right
901/plain/13: right
901/plain/1: right
901/hard/1: right
901/hard/2: right
901/hard/3: right
901/hard/4: right
901/steep/1: right
901/steep/2: right
901/steep/3: right
901/phone/1: right
901/busy/1: right
901/heaped/1: right
901/blocked/1: right
901/blocked/2: right
901/blocked/3: right
901/lid/1: right
901/beside/1: right
901/die on tile/1: right
901/two games/1: right
915/steep/7: unsure, direction
915/plain/1: right
915/hard/1: right
915/hard/2: right
915/hard/3: right
915/hard/4: right
915/steep/1: unsure, direction
915/steep/2: right
915/steep/3: unsure, gap
915/phone/1: right
915/busy/1: right
915/heaped/1: unsure, place
915/blocked/1: right
915/blocked/2: right
915/blocked/3: right
915/lid/1: right
915/beside/1: right
915/die on tile/1: right
915/screen/1: right
924/steep/8: unsure, place
924/plain/1: right
924/hard/1: right
924/hard/2: right
924/hard/3: right
924/hard/4: right
924/steep/1: unsure, place
924/steep/2: right
924/steep/3: right
924/phone/1: right
924/busy/1: unsure, gap
924/heaped/1: right
924/blocked/1: right
924/blocked/2: right
924/blocked/3: right
924/lid/1: right
924/beside/1: right
924/die on tile/1: right
924/two games/1: right
935/plain/2: right
935/plain/1: right
935/hard/1: right
935/hard/2: right
935/hard/3: right
935/hard/4: right
935/steep/1: right
935/steep/2: right
935/steep/3: right
935/phone/1: right
935/busy/1: right
935/heaped/1: unsure, place
935/blocked/1: right
935/blocked/2: right
935/blocked/3: right
935/lid/1: right
935/beside/1: right
935/die on tile/1: right
935/screen/1: right
939/steep/2: unsure, place
939/plain/1: right
939/hard/1: right
939/hard/2: unsure, direction
939/hard/3: right
939/hard/4: right
939/steep/1: unsure, place
939/steep/3: right
939/phone/1: right
939/busy/1: unsure, place
939/heaped/1: unsure, gap
939/blocked/1: right
939/blocked/2: right
939/blocked/3: right
939/lid/1: right
939/beside/1: right
939/die on tile/1: right
939/two games/1: right
970/steep/2: unsure, direction
970/plain/1: right
970/hard/1: right
970/hard/2: right
970/hard/3: right
970/hard/4: right
970/steep/1: right
970/steep/3: right
970/phone/1: right
970/busy/1: right
970/heaped/1: right
970/blocked/1: right
970/blocked/2: right
970/blocked/3: right
970/lid/1: right
970/beside/1: right
970/die on tile/1: unsure, die_on_tile
970/screen/1: right
971/plain/5: right
971/plain/1: right
971/hard/1: right
971/hard/2: right
971/hard/3: right
971/hard/4: right
971/steep/1: right
971/steep/2: right
971/steep/3: unsure, place
971/phone/1: right
971/busy/1: right
971/heaped/1: right
971/blocked/1: right
971/blocked/2: right
971/blocked/3: right
971/lid/1: right
971/beside/1: right
971/die on tile/1: right
971/two games/1: right
1112/hard/11: unsure, die_unclear
1112/plain/1: right
1112/hard/1: unsure, die_unclear
1112/hard/2: unsure, die_unclear
1112/hard/3: unsure, die_unclear
1112/hard/4: unsure, die_unclear
1112/steep/1: right
1112/steep/2: right
1112/steep/3: right
1112/phone/1: right
1112/busy/1: right
1112/heaped/1: right
1112/blocked/1: right
1112/blocked/2: right
1112/blocked/3: right
1112/lid/1: right
1112/beside/1: right
1112/die on tile/1: right
1112/screen/1: right
1126/hard/11: unsure, die_unclear
1126/plain/1: right
1126/hard/1: unsure, die_unclear
1126/hard/2: right
1126/hard/3: right
1126/hard/4: unsure, die_unclear
1126/steep/1: right
1126/steep/2: right
1126/steep/3: right
1126/phone/1: right
1126/busy/1: right
1126/heaped/1: unsure, place
1126/blocked/1: right
1126/blocked/2: right
1126/blocked/3: right
1126/lid/1: right
1126/beside/1: right
1126/die on tile/1: unsure, die_missing
1126/two games/1: right
1130/heaped/4: unsure, place
1130/plain/1: right
1130/hard/1: right
1130/hard/2: right
1130/hard/3: unsure, place
1130/hard/4: right
1130/steep/1: right
1130/steep/2: right
1130/steep/3: right
1130/phone/1: right
1130/busy/1: right
1130/heaped/1: right
1130/blocked/1: right
1130/blocked/2: right
1130/blocked/3: right
1130/lid/1: right
1130/beside/1: right
1130/die on tile/1: right
1130/screen/1: right
1213/steep/4: right
1213/plain/1: right
1213/hard/1: right
1213/hard/2: right
1213/hard/3: right
1213/hard/4: right
1213/steep/1: right
1213/steep/2: right
1213/steep/3: right
1213/phone/1: right
1213/busy/1: right
1213/heaped/1: unsure, place
1213/blocked/1: right
1213/blocked/2: right
1213/blocked/3: right
1213/lid/1: right
1213/beside/1: right
1213/die on tile/1: right
1213/two games/1: right
1216/busy/3: right
1216/plain/1: right
1216/hard/1: right
1216/hard/2: right
1216/hard/3: unsure, die_unclear
1216/hard/4: right
1216/steep/1: right
1216/steep/2: right
1216/steep/3: right
1216/phone/1: right
1216/busy/1: right
1216/heaped/1: right
1216/blocked/1: right
1216/blocked/2: right
1216/blocked/3: right
1216/lid/1: right
1216/beside/1: right
1216/die on tile/1: right
1216/screen/1: right
1219/busy/4: unsure, die_missing
1219/plain/1: right
1219/hard/1: right
1219/hard/2: unsure, die_unclear
1219/hard/3: unsure, die_unclear
1219/hard/4: unsure, die_unclear
1219/steep/1: right
1219/steep/2: right
1219/steep/3: right
1219/phone/1: right
1219/busy/1: right
1219/heaped/1: unsure, place
1219/blocked/1: right
1219/blocked/2: right
1219/blocked/3: right
1219/lid/1: right
1219/beside/1: right
1219/die on tile/1: right
1219/two games/1: right
1238/steep/3: unsure, place
1238/plain/1: right
1238/hard/1: right
1238/hard/2: right
1238/hard/3: unsure, house_missing
1238/hard/4: unsure, die_unclear
1238/steep/1: right
1238/steep/2: unsure, direction
1238/phone/1: right
1238/busy/1: right
1238/heaped/1: unsure, gap
1238/blocked/1: right
1238/blocked/2: right
1238/blocked/3: right
1238/lid/1: right
1238/beside/1: right
1238/die on tile/1: right
1238/screen/1: right
1244/phone/5: right
1244/plain/1: right
1244/hard/1: right
1244/hard/2: right
1244/hard/3: right
1244/hard/4: right
1244/steep/1: right
1244/steep/2: right
1244/steep/3: right
1244/phone/1: right
1244/busy/1: right
1244/heaped/1: right
1244/blocked/1: right
1244/blocked/2: right
1244/blocked/3: right
1244/lid/1: right
1244/beside/1: right
1244/die on tile/1: right
1244/two games/1: right
1254/steep/3: unsure, gap
1254/plain/1: right
1254/hard/1: unsure, die_unclear
1254/hard/2: right
1254/hard/3: unsure, die_unclear
1254/hard/4: right
1254/steep/1: right
1254/steep/2: right
1254/phone/1: right
1254/busy/1: right
1254/heaped/1: right
1254/blocked/1: right
1254/blocked/2: right
1254/blocked/3: right
1254/lid/1: right
1254/beside/1: right
1254/die on tile/1: right
1254/screen/1: right
1272/plain/14: right
1272/plain/1: right
1272/hard/1: right
1272/hard/2: right
1272/hard/3: unsure, direction
1272/hard/4: right
1272/steep/1: right
1272/steep/2: right
1272/steep/3: right
1272/phone/1: unsure, place
1272/busy/1: right
1272/heaped/1: unsure, gap
1272/blocked/1: right
1272/blocked/2: right
1272/blocked/3: right
1272/lid/1: right
1272/beside/1: right
1272/die on tile/1: right
1272/two games/1: right
1278/busy/2: right
1278/plain/1: right
1278/hard/1: right
1278/hard/2: right
1278/hard/3: right
1278/hard/4: right
1278/steep/1: right
1278/steep/2: unsure, place
1278/steep/3: right
1278/phone/1: right
1278/busy/1: right
1278/heaped/1: unsure, place
1278/blocked/1: right
1278/blocked/2: right
1278/blocked/3: right
1278/lid/1: right
1278/beside/1: right
1278/die on tile/1: right
1278/screen/1: right
1347/plain/5: unsure, house_missing
1348/plain/12: right
1348/beside/2: right
